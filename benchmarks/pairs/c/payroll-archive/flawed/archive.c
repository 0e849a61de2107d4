#include <openssl/evp.h>
#include <openssl/rand.h>

struct sealed { unsigned char iv[12], tag[16], body[528]; int len; };

int seal_record(const unsigned char key[32], const unsigned char rec[512], struct sealed *out)
{
    int n = 0, tail = 0;
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();

    if (ctx == NULL)
        return -1;
    int ok = EVP_EncryptInit_ex(ctx, EVP_des_ede3_ecb(), NULL, key, NULL) == 1
        && EVP_EncryptUpdate(ctx, out->body, &n, rec, 512) == 1
        && EVP_EncryptFinal_ex(ctx, out->body + n, &tail) == 1;
    out->len = n + tail;
    EVP_CIPHER_CTX_free(ctx);
    return ok ? 0 : -1;
}
