/* Loads and stores. Those of memory are inlined, for speed, and the rest go to bus.c. */

#pragma once

#include <string.h>

#include "chip.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The host has to be little-endian, as an RP2040 is."
#endif

#define INLINE static inline __attribute__((always_inline))
#define USUALLY(condition) __builtin_expect(condition, 1)

INLINE uint32_t little_endian(const uint8_t *bytes, uint32_t size) {
    uint32_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

INLINE uint32_t load(Chip *chip, uint32_t address, uint32_t size) {
    if (USUALLY(address % size == 0)) {
        if (address - RAM_START < RAM_BYTES)
            return little_endian(chip->ram + (address - RAM_START), size);
        if (USUALLY(address - FLASH_START < FLASH_BYTES))
            return little_endian(chip->flash + (address - FLASH_START), size);
        if (address < ROM_BYTES) return little_endian(chip->rom + address, size);
    }
    return read_register(chip, address, size);
}

INLINE void store(Chip *chip, uint32_t address, uint32_t size, uint32_t value) {
    if (USUALLY(address % size == 0 && address - RAM_START < RAM_BYTES))
        memcpy(chip->ram + (address - RAM_START), &value, size);
    else
        write_register(chip, address, size, value);
}

/* The cycles of one load or store: SIO is the quickest, and the APB's peripherals the slowest. */
INLINE uint32_t access_cycles(uint32_t address, bool storing) {
    if (USUALLY(address < 0x40000000)) return 2;
    return address >> 28 == 0x4 ? 4 + storing : address >> 28 == 0xD ? 1 : 2;
}
