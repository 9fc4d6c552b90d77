//! How to colour NIR. The page applies these rules without knowing what they mean.

/// Each token's class and a JavaScript pattern for it. The first rule that matches wins.
pub const TOKEN_RULES: [(&str, &str); 11] = [
    ("comment", r"//.*|/\*.*?\*/"),
    ("string", r#""(?:\\.|[^"\\])*""#),
    ("value", r"%\d+|\b[A-Za-z_]\w*\.\d+\b|\bssa_\d+|\br\d+\b"),
    ("block", r"\bb(?:lock_)?\d+\b(?!\w)"),
    (
        "shape",
        r"\b(?:vec\d+ +)?\d+(?:x\d+)?(?= +(?:con +|div +)?(?:%|ssa_)\d+(?:\.\w+)? =)|(?<= : )\d+(?:x\d+)?\b",
    ),
    ("intrinsic", r"@[a-z_]\w*|(?<=\bintrinsic )\w+"),
    (
        "keyword",
        r"\b(?:decl_\w+|impl|block|if|else|loop|break|continue|return|halt|call|intrinsic|con|div)\b",
    ),
    ("number", r"(?<![\w#])[-+]?(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[-+]?\d+)?|true|false)\b"),
    ("op", r"(?<=[\dxyzw] = (?:\(\w+\))?)[a-z]\w*"),
    ("key", r"\b[a-z][\w-]*(?==|: )"),
    ("word", r"\w+"),
];
