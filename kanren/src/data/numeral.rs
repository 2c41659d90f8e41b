//! Recognises what Racket reads as a number, which includes kinds that there are none of here.

use std::sync::LazyLock;

use regex_lite::Regex;

/// The decimal grammar of the Racket Reference, "Reading Numbers", with its extended floats.
static NUMERAL: LazyLock<Regex> = LazyLock::new(|| {
    let unsigned = |marks| format!(r"(\d+#*/\d+#*|\d+#*\.?#*|\d*\.\d+#*)([{marks}][+-]?\d+)?");
    let real = |marks, kinds| format!(r"([+-]?{}|[+-](inf|nan)\.[{kinds}])", unsigned(marks));
    let (part, extended) = (real("defls", "0f"), real("t", "t"));
    let imaginary = format!(r"[+-]({}|(inf|nan)\.[0f])?i", unsigned("defls"));
    let number = format!("(?i)^({part}(@{part})?|{part}?{imaginary}|{extended})$");
    Regex::new(&number).expect("the pattern is fixed")
});

/// Whether `word` is no symbol to Racket, as `2`, `+i`, `1@2`, `1d3`, `1#` and `1/0` are not.
pub(crate) fn is_numeral(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0'..=b'9', ..] | [b'+' | b'-' | b'.', _, ..])
        && NUMERAL.is_match(word)
}
