(('udiv', 'a@32', 10), ('ushr', ('umul_high', a, 0xcccccccd), 3)),
