#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Out { uint o[]; };

uint search(uint x) {
    for (uint i = 0; i < 5; i++) {
        for (uint j = 0; j < 5; j++) {
            if (i * j == x) return 10 * i + j;
            if (j > i) break;
        }
        switch (x + i) {
            case 9: return 900;
            case 14: continue;
        }
        if (x == 15 && i == 3) return 777;
    }
    return 999;
}

uint cases(uint x) {
    uint sum = 0;
    for (uint i = 0; i < 4; i++) {
        switch ((x + i) % 7) {
            case 0: sum += 1;
            default: sum += 10;
            case 1:
            case 2: sum += 100; if (sum > 300) break; sum += 1000; break;
            case 3: if (x > 8) continue; sum *= 2; break;
            case 4:
                switch (x & 1) { case 0: if (i == 2) break; sum += 5; }
                sum += 7;
        }
        sum ^= 1;
    }
    return sum;
}

void rounds(uint x, inout uint count, out uint last) {
    do {
        count++;
        last = x;
        if ((x & 1) == 0) { x /= 2; continue; }
        if (x == 7) return;
        x = 3 * x + 1;
    } while (x > 1 && count < 12);
}

void main() {
    uint x = gl_LocalInvocationIndex;
    o[4 * x] = search(x);
    o[4 * x + 1] = cases(x);
    if (x == 5) return;
    uint count = 0, last;
    rounds(x, count, last);
    o[4 * x + 2] = count;
    o[4 * x + 3] = last;
}
