//! How moves may be written: by their labels, or in the LURD notation of other programs.

/// The longest that run-length moves may grow.
const MAX_EXPANDED: usize = 10_000_000;
const DIRECTIONS: [&str; 4] = ["left", "up", "right", "down"];

/// What may stand between moves. Quotes and brackets let the `moves` of `--json` be pasted in.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",\"[]".contains(c)
}

/// Whether `text` starts with a LURD letter for the move with this label. Not all programs mark pushes
/// with capitals, so the case does not count.
pub fn starts_with_letter_for(text: &str, label: &str) -> bool {
    let is_letter_of = |text: &str, word: &str| text.eq_ignore_ascii_case(&word[..1]);
    let Some(word) = DIRECTIONS.into_iter().find(|word| label == *word || is_letter_of(label, word)) else {
        return false;
    };
    text.get(..1).is_some_and(|first| is_letter_of(first, word))
}

/// `rrrulul` for `3r2(ul)`; `None` for anything but LURD with counts.
pub fn expand_counts(text: &str) -> Option<String> {
    let (mut moves, mut groups, mut count) = (String::new(), Vec::new(), None::<usize>);
    for c in text.chars().filter(|c| !c.is_whitespace()) {
        let (times, from) = match c {
            '0'..='9' => {
                count = Some(count.unwrap_or(0).checked_mul(10)?.checked_add(c as usize - '0' as usize)?);
                continue;
            }
            '(' => {
                groups.push((count.take().unwrap_or(1), moves.len()));
                continue;
            }
            ')' if count.is_none() => groups.pop()?,
            _ if "lurdLURD".contains(c) => {
                moves.push(c);
                (count.take().unwrap_or(1), moves.len() - 1)
            }
            _ => return None,
        };
        (moves.len() - from)
            .checked_mul(times)
            .filter(|&length| length <= MAX_EXPANDED.saturating_sub(from))?;
        if times != 1 {
            let run = moves.split_off(from);
            moves += &run.repeat(times);
        }
    }
    (groups.is_empty() && count.is_none() && text.contains(char::is_numeric)).then_some(moves)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_apply_to_letters_and_groups() {
        assert_eq!(expand_counts("3r 2(u2L)").as_deref(), Some("rrruLLuLL"));
        for text in ["rr", "2(r", "r2", "2x", "99999999999r"] {
            assert_eq!(expand_counts(text), None, "{text}");
        }
    }
}
