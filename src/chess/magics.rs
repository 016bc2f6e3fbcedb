//! Magic bitboards: a multiplication hashes the blockers of a slider to its attacks.

use super::Bitboard;
use super::rays::{Step, ray};

/// The upward direction of each of a slider's two lines.
type Lines = [Step; 2];

const BISHOP_LINES: Lines = [(1, 1), (-1, 1)];
const ROOK_LINES: Lines = [(1, 0), (0, 1)];

const BISHOP_ENTRIES: u32 = 5248;
/// A power of two, so that a mask stands in for the bounds check.
const TABLE_SIZE: usize = 1 << 17;

pub(super) static BISHOP: [Magic; 64] = magics(BISHOP_LINES, &BISHOP_FACTORS, 0);
pub(super) static ROOK: [Magic; 64] = magics(ROOK_LINES, &ROOK_FACTORS, BISHOP_ENTRIES);

#[allow(long_running_const_eval)]
static ATTACKS: [u64; TABLE_SIZE] = {
    let mut table = [0; TABLE_SIZE];
    let mut square = 0;
    while square < 64 {
        fill(&mut table, &BISHOP[square], BISHOP_LINES, square);
        fill(&mut table, &ROOK[square], ROOK_LINES, square);
        square += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(super) struct Magic {
    blockers: u64,
    factor: u64,
    shift: u32,
    offset: u32,
}

impl Magic {
    #[inline(always)]
    const fn slot(&self, occupied: u64) -> usize {
        self.offset as usize + ((occupied & self.blockers).wrapping_mul(self.factor) >> self.shift) as usize
    }

    #[inline(always)]
    pub(super) fn attacks(&self, occupied: Bitboard) -> Bitboard {
        Bitboard(ATTACKS[self.slot(occupied.0) % TABLE_SIZE])
    }
}

/// The squares whose occupants can block a slider: its rays, less the last square of each.
const fn blockers(lines: Lines, square: usize) -> u64 {
    let mut squares = 0;
    let mut direction = 0;
    while direction < 4 {
        let ((file, rank), sign) = (lines[direction / 2], if direction % 2 == 0 { 1 } else { -1 });
        let step = (file * sign, rank * sign);
        squares |= ray(square, step, (ray(square, step, 7).count_ones() as u8).saturating_sub(1));
        direction += 1;
    }
    squares
}

const fn magics(lines: Lines, factors: &[u64; 64], mut offset: u32) -> [Magic; 64] {
    let mut magics = [Magic { blockers: 0, factor: 0, shift: 0, offset: 0 }; 64];
    let mut square = 0;
    while square < 64 {
        let blockers = blockers(lines, square);
        magics[square] = Magic { blockers, factor: factors[square], shift: blockers.count_zeros(), offset };
        offset += 1 << blockers.count_ones();
        square += 1;
    }
    magics
}

/// Attacks along one line, given its halves. A subtraction finds both blockers, which keeps compilation quick.
const fn along(below: u64, above: u64, occupied: u64) -> u64 {
    let lower_blocker = 1 << (63 - ((below & occupied) | 1).leading_zeros());
    let upper_blockers = above & occupied;
    (below | above) & (upper_blockers ^ upper_blockers.wrapping_sub(lower_blocker))
}

const fn fill(table: &mut [u64; TABLE_SIZE], magic: &Magic, [first, second]: Lines, square: usize) {
    let (first_below, first_above) = (ray(square, (-first.0, -first.1), 7), ray(square, first, 7));
    let (second_below, second_above) = (ray(square, (-second.0, -second.1), 7), ray(square, second, 7));
    let mut occupied = magic.blockers;
    loop {
        table[magic.slot(occupied)] =
            along(first_below, first_above, occupied) | along(second_below, second_above, occupied);
        if occupied == 0 {
            return;
        }
        occupied = (occupied - 1) & magic.blockers;
    }
}

// Found by the search in this file's test.
#[rustfmt::skip]
const BISHOP_FACTORS: [u64; 64] = [
    0x0040100100459180, 0x0002820444008200, 0x0004110401000000, 0x0004250E00104000,
    0x0984042013002000, 0x2082088208102020, 0x4020881402204312, 0x0400240410843012,
    0x2080425204011604, 0x00A918080D004612, 0x0004100080910984, 0x000C020A12000220,
    0x0030720210C04050, 0x2000011002100A00, 0x128020888410C02C, 0x8084204446101000,
    0x02324A0484302C00, 0x0820095044508090, 0x0401001000460040, 0x0408000082004002,
    0x0082001422011000, 0x0162008501050928, 0x4282042041300800, 0x0212000828820810,
    0x8090401090040184, 0x0010048210840080, 0x0808040820454180, 0x1021080104004011,
    0x0021010001104004, 0x0018081000820081, 0x8C0A008022280100, 0x0000410440840100,
    0x0288034040100400, 0x0010821001091000, 0x02012A300108007A, 0x80001008202C0400,
    0x01A0082080240084, 0x00210913000A0044, 0x4010008084412408, 0x0C082E00200080A0,
    0x000410148409F000, 0x0002020220000200, 0x1110108401001000, 0x0602014200830800,
    0x1008088100402400, 0x0044100043100200, 0x0020920242040840, 0x820420C081040200,
    0x40820802C2104010, 0x6023010290848880, 0x020C810248120000, 0x2004000620884000,
    0x0048404012821440, 0x0000090810042142, 0x0260441C80841104, 0x4004488806408020,
    0x400120840C200280, 0x0020010882016004, 0x0288000100809040, 0x4200220488840401,
    0x1000000273820201, 0x00E531DE0408020A, 0x0004509C45041400, 0x0020200208802880,
];

#[rustfmt::skip]
const ROOK_FACTORS: [u64; 64] = [
    0x038004801120C004, 0x0240100040032000, 0x0880082000100082, 0x4080100082040800,
    0x2700023008002500, 0x0B00420824000100, 0x8400080110008402, 0x0200022A00810444,
    0x40828001C0008020, 0x0821002094400102, 0x0021004100102000, 0x2902004200100820,
    0xC808808004000800, 0x2000800200800400, 0x0404006804010210, 0x1085000242018500,
    0x4040048008402080, 0x2000808040002002, 0x0002020020801440, 0x0118008080081000,
    0x0008818004001800, 0x1021010004000802, 0x4200540008100A01, 0x029E020008804114,
    0x581E400080208000, 0x0800850500244004, 0x0820001010040200, 0x0010080080801000,
    0x0060040080800800, 0x4024020080800400, 0x0001006100240200, 0x10020062001C0081,
    0x2040400428800080, 0x0240100800202000, 0xC010002800200400, 0x0002004022000814,
    0x0420100801000500, 0x8115040080800200, 0x0C004A9004001118, 0x90010C1482000441,
    0x5000400080208000, 0x4040100028002000, 0x1180208200460010, 0x4180104200220008,
    0x0308000400808008, 0x0485040002008080, 0x201E083012240021, 0x48000080510A0004,
    0x0000208200410200, 0x0030902000400380, 0x004820010A401100, 0x0400820800100480,
    0x00A0800400080280, 0x0002000885100200, 0x1000900201080400, 0x0012009444210200,
    0x0080010120C11981, 0x038100820010402A, 0x4C20010008104021, 0x0048090004201001,
    0x0081000208000411, 0x0183000802040001, 0x0801000082000421, 0x5208088104084022,
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn walk(lines: Lines, square: usize, occupied: u64) -> u64 {
        let steps = lines.into_iter().flat_map(|(file, rank)| [(file, rank), (-file, -rank)]);
        let reach = |step| (1..=7).find(|&reach| ray(square, step, reach) & occupied != 0).unwrap_or(7);
        steps.fold(0, |attacks, step| attacks | ray(square, step, reach(step)))
    }

    /// The first sparse random number that never sends different attacks to one slot.
    fn search(square: usize, mask: u64, cases: &[(u64, u64)]) -> u64 {
        let mut random = Random::new(square as u64);
        let works = |factor: &u64| {
            let mut table = vec![0; cases.len()];
            cases.iter().all(|&(occupied, attacks)| {
                let slot = (occupied.wrapping_mul(*factor) >> mask.count_zeros()) as usize;
                [0, attacks].contains(&std::mem::replace(&mut table[slot], attacks))
            })
        };
        let candidates = std::iter::repeat_with(|| random.next() & random.next() & random.next());
        candidates.filter(|factor| (mask.wrapping_mul(*factor) >> 56).count_ones() >= 6).find(works).unwrap()
    }

    #[test]
    fn magics_come_from_our_search_and_give_the_true_attacks() {
        for (lines, magics) in [(BISHOP_LINES, &BISHOP), (ROOK_LINES, &ROOK)] {
            for (square, magic) in magics.iter().enumerate() {
                let subsets =
                    std::iter::successors(Some(magic.blockers), |&set| Some(set.checked_sub(1)? & magic.blockers));
                let cases: Vec<_> = subsets.map(|occupied| (occupied, walk(lines, square, occupied))).collect();
                assert!(cases.iter().all(|&(occupied, attacks)| magic.attacks(Bitboard(occupied)).0 == attacks));
                assert_eq!(search(square, magic.blockers, &cases), magic.factor);
            }
        }
    }
}
