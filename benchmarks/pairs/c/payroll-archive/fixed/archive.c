#include <openssl/evp.h>
#include <openssl/rand.h>

struct sealed { unsigned char iv[12], tag[16], body[528]; int len; };

int seal_record(const unsigned char key[32], const unsigned char rec[512], struct sealed *out)
{
    int n = 0, tail = 0;
    EVP_CIPHER_CTX *ctx = EVP_CIPHER_CTX_new();

    if (ctx == NULL)
        return -1;
    int ok = RAND_bytes(out->iv, sizeof out->iv) == 1
        && EVP_EncryptInit_ex(ctx, EVP_aes_256_gcm(), NULL, key, out->iv) == 1
        && EVP_EncryptUpdate(ctx, out->body, &n, rec, 512) == 1
        && EVP_EncryptFinal_ex(ctx, out->body + n, &tail) == 1
        && EVP_CIPHER_CTX_ctrl(ctx, EVP_CTRL_GCM_GET_TAG, sizeof out->tag, out->tag) == 1;
    out->len = n + tail;
    EVP_CIPHER_CTX_free(ctx);
    return ok ? 0 : -1;
}
