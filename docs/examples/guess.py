(('udiv', 'a@32', 10), ('umul_high', a, 0x1999999a)),
