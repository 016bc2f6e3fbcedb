//! Magic bitboards: a multiplication hashes the blockers of a slider to its attacks.
//!
//! A rook's rank and file are looked up apart (kindergarten bitboards). One table for both would take 800 kB, and would
//! fight the network for the processor's cache.

use super::rays::{Step, ray};
use super::{Bitboard, Square};

const DIAGONAL_STEPS: [Step; 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];
const RANK_STEPS: [Step; 2] = [(1, 0), (-1, 0)];
const FILE_STEPS: [Step; 2] = [(0, 1), (0, -1)];

/// A power of two, so that a mask stands in for the bounds check.
const DIAGONAL_SLOTS: usize = 1 << 13;

static BISHOPS: [Magic; 64] = {
    let mut magics = [A_FILE; 64];
    let mut square = 0;
    let mut offset = 0;
    while square < 64 {
        magics[square] = Magic::new(blockers(&DIAGONAL_STEPS, square), FACTORS[square], offset);
        offset += 1 << magics[square].blockers.count_ones();
        square += 1;
    }
    magics
};

static DIAGONAL_ATTACKS: [u64; DIAGONAL_SLOTS] = {
    let mut table = [0; DIAGONAL_SLOTS];
    let mut square = 0;
    while square < 64 {
        BISHOPS[square].fill(&mut table, &DIAGONAL_STEPS, square);
        square += 1;
    }
    table
};

/// Every file is shifted to this one. Its factor gathers the six inner squares into the top bits.
const A_FILE: Magic = Magic::new(blockers(&FILE_STEPS, 0), 0x0004_0810_2040_8000, 0);
/// Every rank is shifted to this one. Its factor is a plain shift.
const FIRST_RANK: Magic = Magic::new(blockers(&RANK_STEPS, 0), 1 << 57, 0);

/// By the rook's place on the line, and the slot.
static FILE_ATTACKS: [[u64; 64]; 8] = A_FILE.line_table(&FILE_STEPS, 8);
static RANK_ATTACKS: [[u64; 64]; 8] = FIRST_RANK.line_table(&RANK_STEPS, 1);

#[inline(always)]
pub(crate) fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(DIAGONAL_ATTACKS[BISHOPS[square].slot(occupied.0) % DIAGONAL_SLOTS])
}

#[inline(always)]
pub(crate) fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (square.index() % 8, square.index() / 8);
    let along_file = FILE_ATTACKS[rank][A_FILE.slot(occupied.0 >> file)];
    let along_rank = RANK_ATTACKS[file][FIRST_RANK.slot(occupied.0 >> (8 * rank))];
    Bitboard(along_file << file | along_rank << (8 * rank))
}

#[derive(Clone, Copy)]
struct Magic {
    blockers: u64,
    factor: u64,
    shift: u32,
    offset: u32,
}

impl Magic {
    const fn new(blockers: u64, factor: u64, offset: u32) -> Self {
        Self { blockers, factor, shift: blockers.count_zeros(), offset }
    }

    #[inline(always)]
    const fn slot(&self, occupied: u64) -> usize {
        self.offset as usize + ((occupied & self.blockers).wrapping_mul(self.factor) >> self.shift) as usize
    }

    /// Enters the attacks from `square` for every set of blockers.
    const fn fill(&self, table: &mut [u64], steps: &[Step], square: usize) {
        let mut occupied = self.blockers;
        loop {
            table[self.slot(occupied)] = slide(steps, square, occupied);
            if occupied == 0 {
                return;
            }
            occupied = (occupied - 1) & self.blockers;
        }
    }

    /// The attacks from each square of a line that begins at a1, and whose squares are `stride` apart.
    const fn line_table(&self, steps: &[Step], stride: usize) -> [[u64; 64]; 8] {
        let mut table = [[0; 64]; 8];
        let mut place = 0;
        while place < 8 {
            self.fill(&mut table[place], steps, place * stride);
            place += 1;
        }
        table
    }
}

/// The squares whose occupants can block a slider: its rays, less the last square of each.
const fn blockers(steps: &[Step], square: usize) -> u64 {
    let [step, others @ ..] = steps else { return 0 };
    ray(square, *step, (ray(square, *step, 7).count_ones() as u8).saturating_sub(1)) | blockers(others, square)
}

/// The rays from `square`, each as far as its first blocker.
const fn slide(steps: &[Step], square: usize, occupied: u64) -> u64 {
    let [step, others @ ..] = steps else { return 0 };
    let whole = ray(square, *step, 7);
    let in_the_way = whole & occupied;
    let hidden = match in_the_way {
        0 => 0,
        _ if in_the_way > 1 << square => ray(in_the_way.trailing_zeros() as usize, *step, 7),
        _ => ray(in_the_way.ilog2() as usize, *step, 7),
    };
    whole ^ hidden | slide(others, square, occupied)
}

// Found by the search in this file's test.
#[rustfmt::skip]
const FACTORS: [u64; 64] = [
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// Each set of blockers, with the attacks that a walk finds.
    fn cases(steps: &[Step], square: usize) -> Vec<(u64, u64)> {
        let walk = |occupied: u64| {
            let reach = |step| (1..=7).find(|&reach| ray(square, step, reach) & occupied != 0).unwrap_or(7);
            (occupied, steps.iter().fold(0, |attacks, &step| attacks | ray(square, step, reach(step))))
        };
        let all = blockers(steps, square);
        std::iter::successors(Some(all), |&set| Some(set.checked_sub(1)? & all)).map(walk).collect()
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
    fn factors_come_from_our_search() {
        for (square, magic) in BISHOPS.iter().enumerate() {
            assert_eq!(search(square, magic.blockers, &cases(&DIAGONAL_STEPS, square)), magic.factor);
        }
    }

    #[test]
    fn sliders_get_their_true_attacks_whatever_else_is_on_the_board() {
        let (rook_steps, mut random) = ([RANK_STEPS, FILE_STEPS].concat(), Random::new(1));
        for (steps, look_up) in [(&DIAGONAL_STEPS[..], bishop as fn(_, _) -> _), (&rook_steps, rook)] {
            for square in Bitboard::ALL {
                let elsewhere = !blockers(steps, square.index());
                for (occupied, attacks) in cases(steps, square.index()) {
                    assert_eq!(look_up(square, Bitboard(occupied | random.next() & elsewhere)).0, attacks);
                }
            }
        }
    }
}
