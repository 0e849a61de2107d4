#include <stddef.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

struct release { unsigned char digest[EVP_MAX_MD_SIZE]; unsigned int digest_len; };

int flash_write(const unsigned char *image, size_t len);

int install_release(const struct release *signed_entry, const unsigned char *image, size_t len)
{
    unsigned char md[EVP_MAX_MD_SIZE];
    unsigned int md_len = 0;

    if (EVP_Digest(image, len, md, &md_len, EVP_sha256(), NULL) != 1)
        return -1;
    if (md_len != signed_entry->digest_len || CRYPTO_memcmp(md, signed_entry->digest, md_len) != 0)
        return -1;
    return flash_write(image, len);
}
