use std::io::{self, BufRead, BufReader, Read, Write};

use anyhow::{Context, ensure};
use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use super::{to_json_line, write_lines};

const MAX_LINE_MIB: usize = 16;
const MAX_LINE_BYTES: usize = MAX_LINE_MIB << 20;
const READ_BUFFER_BYTES: usize = 256 << 10;

/// Answers each line of JSON on standard input with one on standard output, in order.
///
/// A line that cannot be parsed or answered gives `{"error": "..."}` and, once the input has
/// ended, an error from this function. Lines that arrive together are answered on all cores.
pub fn answer_queries<Q: DeserializeOwned, A: Serialize>(
    answer: impl Fn(Q) -> anyhow::Result<A> + Sync,
) -> anyhow::Result<()> {
    answer_stream(io::stdin(), io::stdout(), answer)
}

fn answer_stream<Q: DeserializeOwned, A: Serialize>(
    input: impl Read,
    mut output: impl Write,
    answer: impl Fn(Q) -> anyhow::Result<A> + Sync,
) -> anyhow::Result<()> {
    let mut input = BufReader::with_capacity(READ_BUFFER_BYTES, input);
    let (mut query_count, mut error_count) = (0, 0);
    while let Some(batch) = read_batch(&mut input).context("cannot read the input")? {
        let replies: Vec<_> =
            batch.par_iter().filter_map(|line| answer_line(line, &answer).transpose()).collect();
        query_count += replies.len();
        error_count += replies.iter().filter(|reply| reply.is_err()).count();
        let lines = replies.into_iter().map(|reply| {
            reply.or_else(|error| to_json_line(&json!({ "error": format!("{error:#}") })))
        });
        write_lines(&mut output, &lines.collect::<Result<Vec<_>, _>>()?)?;
    }
    ensure!(error_count == 0, "{error_count} of {query_count} queries could not be answered");
    Ok(())
}

/// Blocks for one line, and then takes the complete lines that are already buffered. Blocking for
/// more would deadlock a caller that waits for each answer.
fn read_batch(input: &mut BufReader<impl Read>) -> io::Result<Option<Vec<Vec<u8>>>> {
    let mut batch = Vec::new();
    while batch.is_empty() || input.buffer().contains(&b'\n') {
        let mut line = Vec::new();
        if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.pop_if(|last| *last == b'\n').is_none() && line.len() > MAX_LINE_BYTES {
            input.skip_until(b'\n')?;
        }
        batch.push(line);
    }
    Ok(Some(batch))
}

/// Returns the output line for `line`, or `None` if `line` is blank.
fn answer_line<Q: DeserializeOwned, A: Serialize>(
    line: &[u8],
    answer: impl Fn(Q) -> anyhow::Result<A>,
) -> anyhow::Result<Option<Vec<u8>>> {
    ensure!(line.len() <= MAX_LINE_BYTES, "the line is longer than {MAX_LINE_MIB} MiB");
    let text = str::from_utf8(line).context("the line is not UTF-8")?;
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Ok(None);
    }
    Ok(Some(to_json_line(&answer(serde_json::from_str(text)?)?)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    struct HalvingQuery {
        n: u32,
    }

    fn answer_halving_queries(input: &[u8]) -> (Vec<String>, anyhow::Result<()>) {
        let mut output = Vec::new();
        let result = answer_stream(input, &mut output, |HalvingQuery { n }| {
            ensure!(n % 2 == 0, "{n} is odd");
            Ok(n / 2)
        });
        (String::from_utf8(output).unwrap().lines().map(String::from).collect(), result)
    }

    #[test]
    fn accepts_a_byte_order_mark_crlf_and_blank_lines() {
        let (lines, result) = answer_halving_queries(
            "\u{feff}{\"n\":2}\r\n\r\n  \n{\"n\":4,\"note\":\"é\"}\n{\"n\":6}".as_bytes(),
        );
        assert_eq!(lines, ["1", "2", "3"]);
        assert!(result.is_ok());
    }

    #[test]
    fn an_invalid_line_gives_an_error_line() {
        let (lines, result) = answer_halving_queries(b"{\"n\":3}\n\xff\n{\n{}\n{\"n\":8}\n");
        assert_eq!(lines[0], r#"{"error":"3 is odd"}"#);
        assert!(lines[1].contains("not UTF-8"));
        assert!(lines[2].starts_with(r#"{"error":"#));
        assert!(lines[3].contains("missing field `n`"));
        assert_eq!(lines[4], "4");
        assert_eq!(result.unwrap_err().to_string(), "4 of 5 queries could not be answered");
    }

    #[test]
    fn an_overlong_line_is_one_error() {
        let mut input = vec![b'x'; MAX_LINE_BYTES + 10];
        input.extend(b"\n{\"n\":2}\n");
        assert_eq!(
            answer_halving_queries(&input).0,
            [r#"{"error":"the line is longer than 16 MiB"}"#, "1"]
        );
    }
}
