//! How long a table must be, by its header. The format does not say outright, and any length of 64n + 16 looks valid.

use std::fs::File;
use std::io::{BufReader, Read};

const CHECKSUM_BYTES: u64 = 16;
const IS_MAPPED: u8 = 2;
const HAS_WIDE_MAP: u8 = 16;
const HAS_ONE_VALUE: u8 = 128;

/// One side to move, with the leading pawn on one file.
#[derive(Default)]
struct Part {
    flags: u8,
    index_bytes: u64,
    data_bytes: u64,
}

struct Header {
    file: BufReader<File>,
    offset: u64,
}

/// The length of a whole table called `name`, such as KQvKR, whose magic has been read from `file`.
pub(super) fn full_length(file: File, name: &str, has_distances: bool) -> Option<u64> {
    let mut header = Header { file: BufReader::new(file), offset: 4 };
    let (white, black) = name.split_once('v')?;
    let sides_with_pawns = [white, black].iter().filter(|pieces| pieces.contains('P')).count();
    let sides = if has_distances || white == black { 1 } else { 2 };
    header.skip(1)?;
    let mut sizes = Vec::new();
    for file in 0..if sides_with_pawns > 0 { 4 } else { 1 } {
        header.skip(if sides_with_pawns == 2 { 2 } else { 1 })?;
        let pieces: Vec<u8> =
            (1..name.len()).map(|_| header.number(1).map(|byte| byte as u8)).collect::<Option<_>>()?;
        for side in 0..sides {
            let pieces: Vec<u8> = pieces.iter().map(|both| both >> (4 * side) & 15).collect();
            sizes.push(positions(&pieces, sides_with_pawns, file)?);
        }
    }
    header.skip(header.offset % 2)?;
    let parts: Vec<Part> = sizes.into_iter().map(|positions| header.part(positions)).collect::<Option<_>>()?;
    for part in parts.iter().filter(|part| has_distances && part.flags & IS_MAPPED != 0) {
        let width = if part.flags & HAS_WIDE_MAP == 0 { 1 } else { 2 };
        header.skip(header.offset % width)?;
        (0..4).try_for_each(|_| header.number(width).and_then(|entries| header.skip(entries * width)))?;
    }
    let indexes_end = header.offset.next_multiple_of(2) + parts.iter().map(|part| part.index_bytes).sum::<u64>();
    let data_end = parts.iter().fold(indexes_end, |end, part| end.next_multiple_of(64) + part.data_bytes);
    Some(data_end.next_multiple_of(64) + CHECKSUM_BYTES)
}

impl Header {
    fn skip(&mut self, bytes: u64) -> Option<()> {
        self.offset += bytes;
        self.file.seek_relative(bytes as i64).ok()
    }

    fn number(&mut self, bytes: u64) -> Option<u64> {
        let mut number = [0; 8];
        self.offset += bytes;
        self.file.read_exact(&mut number[..bytes as usize]).ok().map(|()| u64::from_le_bytes(number))
    }

    fn part(&mut self, positions: u64) -> Option<Part> {
        let flags = self.number(1)? as u8;
        if flags & HAS_ONE_VALUE != 0 {
            return self.skip(1).map(|()| Part { flags, ..Part::default() });
        }
        let [block_bits, span_bits, padding, blocks, longest_code, shortest_code] =
            [1, 1, 1, 4, 1, 1].map(|bytes| self.number(bytes));
        let power_of_two = |bits: Option<u64>| bits.filter(|&bits| bits < 24).map(|bits| 1 << bits);
        self.skip(2 * (longest_code?.checked_sub(shortest_code?)? + 1))?;
        let symbols = self.number(2)?;
        self.skip((3 * symbols).next_multiple_of(2))?;
        let index_bytes = 6 * positions.div_ceil(power_of_two(span_bits)?) + 2 * (blocks? + padding?);
        Some(Part { flags, index_bytes, data_bytes: blocks? * power_of_two(block_bits)? })
    }
}

/// How many positions a part indexes. Its leading pieces are placed together, and then each run of like pieces.
fn positions(pieces: &[u8], sides_with_pawns: usize, file: u64) -> Option<u64> {
    let choose = |from: u64, count: usize| {
        (0..count as u64).fold(1, |ways, taken| ways * from.saturating_sub(taken) / (taken + 1))
    };
    let unique = pieces.iter().filter(|&piece| pieces.iter().filter(|&other| other == piece).count() == 1).count();
    let pawns = pieces.chunk_by(u8::eq).next()?.len();
    let (mut placed, mut ways) = match sides_with_pawns {
        0 if unique >= 3 => (3, 31_332),
        0 => (2, 462),
        _ => (pawns, (0..6).map(|rank| choose(47 - 2 * (6 * file + rank), pawns - 1)).sum()),
    };
    for (index, run) in pieces.get(placed..)?.chunk_by(u8::eq).enumerate() {
        let squares = if index == 0 && sides_with_pawns == 2 { 48 } else { 64 };
        ways *= choose(squares - placed as u64, run.len());
        placed += run.len();
    }
    Some(ways)
}
