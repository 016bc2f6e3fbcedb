//! The arithmetic of late move reductions.

/// Reductions are summed in fractions of a ply, and rounded once.
pub(crate) const PLY: i32 = 1024;

/// `slope × ln(depth) × ln(number)`.
#[inline(always)]
pub(crate) fn times_logarithms(slope: i32, depth: i32, number: i32) -> i32 {
    let logarithm = |value: i32| i32::from(LOGARITHMS[value.min(255) as u8 as usize]);
    slope * logarithm(depth) * logarithm(number) / (64 * 64)
}

/// Natural logarithms in 64ths, from integers alone so that every machine searches alike.
static LOGARITHMS: [u16; 256] = {
    let mut table = [0; 256];
    let mut value = 2;
    let mut sum = 0;
    while value < 256 {
        // ln(n) - ln(n - 1) is very nearly 1 / (n - 1/2).
        sum += (2 << 16) / (2 * value - 1);
        table[value] = ((sum + 2560) >> 10) as u16;
        value += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_are_within_a_unit() {
        for (value, &tt) in LOGARITHMS.iter().enumerate().skip(1) {
            assert!((f64::from(tt) - 64.0 * (value as f64).ln()).abs() <= 1.0, "{value}");
        }
    }
}
