/* AES-128 in counter mode: BearSSL's tables, so the same C on both ISAs. */

#ifndef XPC_APPS_CIPHER_H
#define XPC_APPS_CIPHER_H

#include <bearssl_block.h>

#include "app.h"

/* The key is that of FIPS 197's appendix C.1, whose answer is checked. */
static inline void
cipher_start(br_aes_big_ctr_keys *keys)
{
    unsigned char key[16], plain[16], block[16] = {0};
    for (int i = 0; i < 16; ++i) {
        key[i] = i;
        plain[i] = i * 0x11;
    }
    br_aes_big_ctr_init(keys, key, sizeof(key));
    br_aes_big_ctr_run(keys, plain, 0xccddeeff, block, sizeof(block));
    if (memcmp(block,
               "\x69\xc4\xe0\xd8\x6a\x7b\x04\x30"
               "\xd8\xcd\xb7\x80\x70\xb4\xc5\x5a",
               sizeof(block)) != 0)
        xpc_fail("AES gives the wrong answer");
}

/* Encrypts, or decrypts, in place. */
static inline void
cipher_apply(const br_aes_big_ctr_keys *keys, uint64_t nonce, void *data,
             size_t length)
{
    const uint64_t iv[2] = {nonce};
    br_aes_big_ctr_run(keys, iv, 0, data, length);
}

#endif /* XPC_APPS_CIPHER_H */
