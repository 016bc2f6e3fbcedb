//! The gradients of a batch's loss at what the slabs pass on, and their scale in sixteen bits.

/// The most that the gradients of a batch add up to while they are independent. Sums that agree more saturate.
pub(super) const GRADIENT_RANGE: f32 = 16_384.0;

pub(super) struct Slopes {
    pub(super) values: Vec<f32>,
    /// The root of the sum of their squares.
    pub(super) steepness: f32,
    /// The same values, the largest of which fills sixteen bits.
    pub(super) fixed: Vec<i16>,
    /// How many bits a gradient that is made from those must lose, so that a batch of them can be summed.
    pub(super) shift: u32,
    /// The slope that 1 stands for after that.
    pub(super) unit: f32,
}

impl Slopes {
    pub(super) fn new(values: Vec<f32>) -> Self {
        let steepness = values.iter().map(|slope| slope * slope).sum::<f32>().sqrt().max(1e-9);
        let fixed_unit = values.iter().fold(1e-12, |most, slope| slope.abs().max(most)) / f32::from(i16::MAX);
        // Each of a gradient's two products takes a bit away already.
        let excess = steepness / fixed_unit / (4.0 * GRADIENT_RANGE);
        let shift = (excess.ceil() as u32).next_power_of_two().ilog2();
        let fixed = values.iter().map(|slope| (slope / fixed_unit).round() as i16).collect();
        Self { values, steepness, fixed, shift, unit: fixed_unit * (1 << shift) as f32 }
    }
}
