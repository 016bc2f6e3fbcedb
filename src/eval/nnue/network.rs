//! A network's weights, and the file that holds them.

use super::packed::{self, PackedRow};
use super::{INPUTS, KingBuckets, OUTPUT_BUCKETS, VariantInputs};
use crate::cpu::{Block, LANES};
use crate::eval::features::{FEATURE_ROWS, FeatureSet};
use crate::eval::policy::{Policy, PolicyWeights};
use crate::eval::{UncertaintyWeights, WdlModel};
use crate::files::{self, FileError, Format, InFile, Reader};
use crate::memory::LargeSlice;
use crate::rules::Kind;
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use std::path::Path;
use std::sync::OnceLock;

/// The stored value of an output weight of 1.
pub(crate) const OUTPUT_UNIT: i32 = 64;
/// The largest stored output weight that the kernels can take.
const MAX_WEIGHT: i16 = 127;
/// The score for an output of 1.
pub(crate) const EVAL_SCALE: i32 = 400;
pub(crate) const MAX_WIDTH: usize = 2048;

const FORMAT: Format = Format { name: "network", magic: *b"SCACNNUE", version: 7 };
/// Nearly all weights fit one byte. This one stands before the two bytes of any other.
const LONG_WEIGHT: i8 = i8::MIN;

/// (768 × king buckets → width) × 2 → 1, with a set of output weights for each stage of the game. The first block of
/// neurons sees the position's features as well.
pub(crate) struct Network {
    /// Other games than chess have one king bucket, and [inputs](VariantInputs) and features of their own.
    pub(crate) game: Kind,
    /// The width, in blocks.
    pub(crate) blocks: usize,
    pub(crate) king_buckets: KingBuckets,
    /// How many self-play positions it has learned from, which sets the recipe for going on.
    pub(crate) experience: u64,
    pub(crate) wdl: WdlModel,
    /// By king bucket, input and block.
    pub(crate) input_weights: LargeSlice<Block>,
    /// The closest look that it has learned to take.
    pub(crate) feature_set: FeatureSet,
    /// By row of features, as far as that look needs them.
    pub(crate) feature_weights: LargeSlice<Block>,
    /// The same weights, made when the network first plays.
    packed_features: OnceLock<Option<LargeSlice<PackedRow>>>,
    pub(crate) uncertainty_weights: Box<UncertaintyWeights>,
    pub(crate) input_biases: Vec<Block>,
    /// By output bucket, side (the mover first) and block.
    pub(crate) output_weights: Vec<Block>,
    /// In the unit of the sum that they are added to.
    pub(crate) output_biases: [i32; OUTPUT_BUCKETS],
    /// Only a network for chess can have one.
    pub(crate) policy: Option<Policy>,
}

impl Network {
    /// The inputs of one king bucket.
    pub(crate) fn input_count(game: Kind) -> usize {
        if let Kind::Variant(variant) = game { VariantInputs(variant).count() } else { INPUTS }
    }

    pub(crate) fn zeroed(game: Kind, blocks: usize, king_buckets: KingBuckets, feature_set: FeatureSet) -> Self {
        Self {
            game,
            blocks,
            king_buckets,
            experience: 0,
            wdl: WdlModel::UNFITTED,
            input_weights: LargeSlice::essential(king_buckets.count() * Self::input_count(game) * blocks),
            feature_set,
            feature_weights: LargeSlice::essential(feature_set.rows()),
            packed_features: OnceLock::new(),
            uncertainty_weights: Box::new([0; FEATURE_ROWS]),
            input_biases: vec![Block::zeroed(); blocks],
            output_weights: vec![Block::zeroed(); OUTPUT_BUCKETS * 2 * blocks],
            output_biases: [0; OUTPUT_BUCKETS],
            policy: None,
        }
    }

    /// The search leans on a policy, so a network from before there were any borrows the built-in one.
    pub(crate) fn playing_policy(&self) -> Policy {
        self.policy.clone().or_else(|| Self::embedded().policy.clone()).unwrap_or_else(Policy::blank)
    }

    pub(crate) fn width(&self) -> usize {
        self.blocks * LANES
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[Block] {
        &self.input_weights[row * self.blocks..][..self.blocks]
    }

    /// None if the weights are too large. The trainer keeps them small, but a file may hold any.
    #[inline(always)]
    pub(super) fn packed_features(&self) -> Option<&[PackedRow]> {
        self.packed_features.get_or_init(|| packed::pack(&self.feature_weights)).as_deref()
    }

    pub(crate) fn load(path: &Path) -> Result<Self, FileError> {
        FORMAT.read(path).and_then(|bytes| Self::from_bytes(&bytes).in_file(path))
    }

    pub(crate) fn load_for(game: Kind, path: &Path) -> Result<Self, FileError> {
        Self::load(path)?.only_for(game).in_file(path)
    }

    pub(super) fn only_for(self, game: Kind) -> Result<Self, String> {
        let refusal = format!("the network is for {}, not {}", self.game.name(), game.name());
        if self.game == game { Ok(self) } else { Err(refusal) }
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn save(&self, path: &Path) -> Result<(), FileError> {
        files::replace(path, &self.to_bytes())
    }

    /// Tells it from other networks.
    pub(crate) fn checksum(&self) -> u32 {
        let weights = [&self.output_weights, &self.input_biases, &*self.input_weights, &*self.feature_weights];
        let mut hasher = crc32fast::Hasher::new();
        weights.into_iter().for_each(|blocks| hasher.update(cast_slice(blocks)));
        hasher.update(cast_slice(&self.output_biases));
        hasher.finalize()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let (version, mut reader) = FORMAT.unseal(bytes)?;
        let width = usize::from(u16::from_le_bytes(reader.array()?));
        let king_buckets = KingBuckets(reader.array()?);
        if !(LANES..=MAX_WIDTH).contains(&width) || width % LANES != 0 || king_buckets.count() > KingBuckets::MOST {
            return Err("the network has a shape that Scacchia cannot use".into());
        }
        let feature_set = if version > 1 { u8::from_le_bytes(reader.array()?) } else { 0 };
        let feature_set = *FeatureSet::ALL
            .get(usize::from(feature_set))
            .ok_or("the network has features that need a newer Scacchia")?;
        let experience = u64::from_le_bytes(reader.array()?);
        let game = if version > 4 { Kind::from_tag(reader.array()?)? } else { Kind::Chess };
        let has_policy = if version > 6 { reader.array()? != [0] } else { version == 6 };
        if game != Kind::Chess && (king_buckets != KingBuckets::ONE || feature_set > FeatureSet::Sides || has_policy) {
            return Err("the network has a shape that Scacchia cannot use".into());
        }
        let mut network = Self { experience, ..Self::zeroed(game, width / LANES, king_buckets, feature_set) };
        reader.fill(&mut network.wdl.pivots, f32::from_le_bytes)?;
        reader.fill(&mut network.wdl.spreads, f32::from_le_bytes)?;
        reader.fill(&mut network.output_biases, i32::from_le_bytes)?;
        let feature_weights = &mut *network.feature_weights;
        for blocks in
            [&mut network.output_weights, &mut network.input_biases, &mut *network.input_weights, feature_weights]
        {
            match version {
                1 => reader.fill(cast_slice_mut(blocks), i16::from_le_bytes)?,
                _ => read_weights(&mut reader, cast_slice_mut(blocks))?,
            }
        }
        if version > 2 {
            let rows = if version == 3 { FeatureSet::Sides } else { feature_set }.rows();
            read_weights(&mut reader, &mut network.uncertainty_weights[..rows])?;
        }
        if has_policy {
            let bytes = reader.bytes(size_of::<PolicyWeights>())?;
            network.policy = Some(Policy::new(|weights| bytemuck::bytes_of_mut(weights).copy_from_slice(bytes)));
        }
        reader.finish()?;
        let fits = |weight: &i16| (-MAX_WEIGHT..=MAX_WEIGHT).contains(weight);
        if !cast_slice(&network.output_weights).iter().all(fits) || !network.wdl.is_sane() {
            return Err("the network has weights out of range".into());
        }
        Ok(network)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut body = (self.width() as u16).to_le_bytes().to_vec();
        body.extend(self.king_buckets.0);
        body.push(self.feature_set as u8);
        body.extend(self.experience.to_le_bytes());
        body.extend(self.game.tag());
        body.push(self.policy.is_some().into());
        body.extend(self.wdl.pivots.iter().chain(&self.wdl.spreads).flat_map(|value| value.to_le_bytes()));
        body.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        for blocks in [&self.output_weights, &self.input_biases, &*self.input_weights, &*self.feature_weights] {
            write_weights(&mut body, cast_slice(blocks));
        }
        write_weights(&mut body, &self.uncertainty_weights[..self.feature_set.rows()]);
        body.extend(self.policy.iter().flat_map(|policy| bytemuck::bytes_of(policy.weights())));
        FORMAT.seal(&body)
    }
}

fn read_weights(reader: &mut Reader, weights: &mut [i16]) -> Result<(), String> {
    for weight in weights {
        *weight = match i8::from_le_bytes(reader.array()?) {
            LONG_WEIGHT => i16::from_le_bytes(reader.array()?),
            short => short.into(),
        };
    }
    Ok(())
}

fn write_weights(body: &mut Vec<u8>, weights: &[i16]) {
    for &weight in weights {
        let short = i8::try_from(weight).unwrap_or(LONG_WEIGHT);
        body.extend(short.to_le_bytes());
        if short == LONG_WEIGHT {
            body.extend(weight.to_le_bytes());
        }
    }
}
