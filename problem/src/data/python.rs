//! Lists, tuples, dictionaries and strings as Python prints them, which is how pandas and `csv` save them.

use std::str::Chars;

/// `text` in JSON's spelling, if its brackets and quotes are closed. The rest is for JSON to judge.
pub(super) fn as_json(text: &str) -> Option<String> {
    let (mut json, mut closers, mut rest) = (String::new(), Vec::new(), text.chars());
    while let Some(character) = rest.next() {
        match character {
            '\'' | '"' => copy_string(character, &mut rest, &mut json)?,
            '(' | '[' | '{' => {
                closers.push(closer_of(character));
                json.push(if character == '(' { '[' } else { character });
            }
            ')' | ']' | '}' => {
                closers.pop().filter(|&closer| closer == character)?;
                drop_trailing_comma(&mut json);
                json.push(if character == ')' { ']' } else { character });
            }
            _ => {
                json.push(character);
                respell_last_word(&mut json);
            }
        }
    }
    Some(json)
}

fn closer_of(opener: char) -> char {
    match opener {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

/// A tuple of one item is written `(1,)`.
fn drop_trailing_comma(json: &mut String) {
    let items = json.trim_end().strip_suffix(',').map(str::trim_end);
    if let Some(items) = items.filter(|items| !items.ends_with(['[', '{'])) {
        json.truncate(items.len());
    }
}

fn respell_last_word(json: &mut String) {
    for (python, spelling) in [("True", "true"), ("False", "false"), ("None", "null")] {
        if let Some(front) = json.strip_suffix(python) {
            json.replace_range(front.len().., spelling);
        }
    }
}

/// Copies the string that `quote` has opened, up to and with its end.
fn copy_string(quote: char, rest: &mut Chars, json: &mut String) -> Option<()> {
    json.push('"');
    loop {
        match rest.next()? {
            character if character == quote => break,
            '"' => json.push_str("\\\""),
            '\\' => match rest.next()? {
                '\'' => json.push('\''),
                'x' => json.push_str("\\u00"),
                escape => json.extend(['\\', escape]),
            },
            character => json.push(character),
        }
    }
    json.push('"');
    Some(())
}
