//! Text that was pasted from a session, with its prompts and its results.

use crate::syntax::is_unfinished;

pub(super) fn starts_with_prompt(text: &str) -> bool {
    text.trim_start().starts_with('»')
}

pub(super) fn without_prompt(line: &str) -> &str {
    line.trim_start().strip_prefix(['»', '…']).map_or(line, |code| code.strip_prefix(' ').unwrap_or(code))
}

/// The inputs in a text. If it starts with a prompt, a line without one is a result, unless it continues an input.
pub(super) fn inputs(text: &str) -> Vec<String> {
    if !starts_with_prompt(text) {
        return vec![text.to_owned()];
    }
    let mut inputs: Vec<String> = Vec::new();
    let mut is_result = false;
    for line in text.trim_start().lines() {
        if starts_with_prompt(line) {
            inputs.push(without_prompt(line).to_owned());
            is_result = false;
        } else if let Some(last) = inputs.last_mut().filter(|_| !is_result) {
            is_result = !line.trim_start().starts_with('…') && !is_unfinished(last);
            last.extend(["\n", without_prompt(line)].into_iter().filter(|_| !is_result));
        }
    }
    inputs
}
