#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int COUNT = 3;
const int TWICE = 2 * COUNT;

struct Item { uint8_t small; uint16_t medium; uvec3 three; uint64_t large; };
layout(binding = 0) buffer Out { uint o[]; };
layout(binding = 1, scalar) buffer Packed { uint unused; Item items[2]; uvec3 rest[]; };
layout(binding = 2, std140) buffer Padded {
    uint skipped[2];
    layout(row_major) mat2x3 rows;
    uint grid[2][2];
    layout(offset = 160) uint far;
};

Item swapped(Item item, uvec3 with[2]) {
    item.three = with[1].zyx + with[0];
    return item;
}

void main() {
    uint table[TWICE];
    for (int i = 0; i < TWICE; i++) table[i] = i * i;
    Item item = swapped(items[1], uvec3[](rest[0], items[0].three));
    o[0] = item.small + uint(item.medium);
    o[1] = item.three.x ^ item.three[o[0] % 3];
    o[2] = uint(item.large >> 24);
    o[3] = floatBitsToUint(rows[1].z) + floatBitsToUint(rows[0][1]);
    o[4] = grid[1][0] + far;
    o[5] = rest.length() + table[o[0] % TWICE];
    o[6] = pack32(unpack8(o[2]).wzyx);
    o[7] = unpack32(item.large * 3).y;
    uint carry, high, low;
    o[8] = uaddCarry(o[1], 0xfff00000u, carry);
    umulExtended(o[1], o[2], high, low);
    o[9] = carry + high + bitCount(low) + findMSB(int(low)) + bitfieldExtract(int(low), 3, 9);
    o[10] = atomicCompSwap(o[11], 0, 5);
    item.three[o[0] % 3] = 7;
    items[0] = item;
}
