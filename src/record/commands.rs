//! Commands inside comments, such as `[%clk 0:02:57]`.

use std::ops::Range;
use std::time::Duration;

/// Where `[%name argument]` stands in a comment, and its argument.
pub(crate) fn command_in<'a>(comment: &'a str, name: &str) -> Option<(Range<usize>, &'a str)> {
    let opening = format!("[%{name}");
    let is_whole_name = |&start: &usize| !comment[start + opening.len()..].starts_with(char::is_alphanumeric);
    let start = comment.match_indices(&opening).map(|(start, _)| start).find(is_whole_name)?;
    let (argument, _) = comment[start + opening.len()..].split_once(']')?;
    Some((start..start + opening.len() + argument.len() + 1, argument.trim()))
}

pub(crate) fn without_command(mut comment: &str, name: &str) -> String {
    let mut kept = String::new();
    while let Some((place, _)) = command_in(comment, name) {
        kept += &comment[..place.start];
        comment = comment[place.end..].trim_start();
    }
    (kept + comment).trim().into()
}

/// Reads `H:MM:SS`, with or without its first parts or a fraction.
pub(super) fn read_time(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |seconds, part| Some(seconds * 60.0 + part.parse::<f64>().ok()?))?;
    (0.0..1e9).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

/// To a tenth of a second.
pub(super) fn write_time(time: Duration) -> String {
    let seconds = time.as_secs();
    let text =
        format!("{}:{:02}:{:02}.{}", seconds / 3600, seconds / 60 % 60, seconds % 60, time.subsec_millis() / 100);
    text.trim_end_matches(".0").into()
}
