//! Which character parts the cells of a CSV: the one that gives the template's columns, else the likeliest.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::headers::loose;
use super::table::{HEADER_SEARCH_ROWS, SEPARATORS, count_named};

/// For a file of one column. Nobody types it.
const NO_SEPARATOR: u8 = 0x1f;

/// How much of the text the separator is told from.
const SAMPLE_BYTES: usize = 16 * 1024;

/// The sniffer works with rayon. A worker of ours that waited for it would take up other tasks meanwhile, and one that
/// needs the sheet being read would wait for itself. So it has its own pool, which is entered from a plain thread.
static SNIFFER: LazyLock<ThreadPool> =
    LazyLock::new(|| ThreadPoolBuilder::new().num_threads(2).build().expect("threads can be started"));

pub fn find(text: &str, columns: &[String]) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let wanted: HashSet<String> = columns.iter().map(|name| loose(name)).collect();
    let headers = SEPARATORS.map(|separator| (separator, header(sample, separator, &wanted)));
    let most = headers.iter().map(|(_, header)| header.named).max().unwrap_or(0);
    if most == 0 {
        return sniff(sample);
    }
    let fitting = headers.iter().filter(|(_, header)| header.named == most && header.fields > 1);
    match fitting.map(|(separator, _)| *separator).collect::<Vec<u8>>()[..] {
        // The header is one cell, so each line is.
        [] if records(text, b',').all(|record| record.len() == 1) => b',',
        [] => NO_SEPARATOR,
        [only] => only,
        ref several => Some(sniff(sample)).filter(|found| several.contains(found)).unwrap_or(several[0]),
    }
}

#[derive(Default)]
struct Header {
    named: usize,
    fields: usize,
}

/// The earliest line that names most of `wanted`.
fn header(sample: &str, separator: u8, wanted: &HashSet<String>) -> Header {
    let lines = records(sample, separator).filter(|record| !record.as_slice().trim().is_empty());
    let of_line = |line: csv::StringRecord| Header { named: count_named(line.iter(), wanted), fields: line.len() };
    lines.take(HEADER_SEARCH_ROWS).map(of_line).min_by_key(|header| Reverse(header.named)).unwrap_or_default()
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes()).into_records().flatten()
}

/// The sniffer also offers spaces and other characters of prose, and for ragged rows one that the text lacks.
fn sniff(sample: &str) -> u8 {
    let sample = sample.as_bytes();
    let sniff = || csv_nose::Sniffer::new().quote(csv_nose::Quote::Some(b'"')).sniff_bytes(sample);
    let found = std::thread::scope(|scope| scope.spawn(|| SNIFFER.install(sniff)).join());
    let found = found.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    let is_plausible = |found: &u8| SEPARATORS.contains(found) && sample.contains(found);
    found.ok().map(|found| found.dialect.delimiter).filter(is_plausible).unwrap_or(b',')
}
