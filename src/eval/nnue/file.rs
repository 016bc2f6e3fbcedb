//! The file that holds a network. `docs/learning.md` has its format.

use super::layers::Layers;
use super::{KingBuckets, Network, Shape};
use crate::eval::features::FeatureSet;
use crate::eval::policy::{Policy, PolicyWeights};
use crate::files::{self, FileError, Format, InFile, Reader};
use crate::rules::Kind;
use bytemuck::{cast_slice, cast_slice_mut};
use std::path::Path;

const FORMAT: Format = Format { name: "network", magic: *b"SCACNNUE", version: 7 };
/// Nearly all weights fit one byte. This one stands before the two bytes of any other.
const LONG_WEIGHT: i8 = i8::MIN;
/// The largest stored output weight that the kernels can take.
const MAX_WEIGHT: i16 = 127;

impl Network {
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

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let (version, mut reader) = FORMAT.unseal(bytes)?;
        let width = usize::from(u16::from_le_bytes(reader.array()?));
        let king_buckets = KingBuckets(reader.array()?);
        let feature_set = if version > 1 { u8::from_le_bytes(reader.array()?) } else { 0 };
        let feature_set = *FeatureSet::ALL
            .get(usize::from(feature_set))
            .ok_or("the network has features that need a newer Scacchia")?;
        let experience = u64::from_le_bytes(reader.array()?);
        let game = if version > 4 { Kind::from_tag(reader.array()?)? } else { Kind::Chess };
        let has_policy = if version > 6 { reader.array()? != [0] } else { version == 6 };
        let hidden = if version > 6 { reader.array()?.map(usize::from) } else { [0; 2] };
        let shape = Shape { game, width, king_buckets, feature_set, hidden: (hidden != [0; 2]).then_some(hidden) };
        if shape.check().is_err() || (has_policy && game != Kind::Chess) {
            return Err("the network has a shape that Scacchia cannot use".into());
        }
        let mut network = Self::zeroed(shape);
        network.experience = experience;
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
        network.layers.iter_mut().try_for_each(|layers| read_layers(&mut reader, layers))?;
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
        let mut body = (self.shape().width as u16).to_le_bytes().to_vec();
        body.extend(self.king_buckets.0);
        body.push(self.feature_set as u8);
        body.extend(self.experience.to_le_bytes());
        body.extend(self.game.tag());
        body.push(self.policy.is_some().into());
        body.extend(self.shape().hidden.unwrap_or_default().map(|size| size as u8));
        body.extend(self.wdl.pivots.iter().chain(&self.wdl.spreads).flat_map(|value| value.to_le_bytes()));
        body.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        for blocks in [&self.output_weights, &self.input_biases, &*self.input_weights, &*self.feature_weights] {
            write_weights(&mut body, cast_slice(blocks));
        }
        write_weights(&mut body, &self.uncertainty_weights[..self.feature_set.rows()]);
        self.layers.iter().for_each(|layers| write_layers(&mut body, layers));
        body.extend(self.policy.iter().flat_map(|policy| bytemuck::bytes_of(policy.weights())));
        FORMAT.seal(&body)
    }
}

fn read_layers(reader: &mut Reader, layers: &mut Layers) -> Result<(), String> {
    reader.fill(cast_slice_mut(&mut layers.first), i8::from_le_bytes)?;
    for tail in layers.tails.iter_mut() {
        reader.fill(cast_slice_mut(&mut tail.first_biases), i32::from_le_bytes)?;
        read_weights(reader, cast_slice_mut(&mut tail.second))?;
        reader.fill(cast_slice_mut(&mut tail.second_biases), i32::from_le_bytes)?;
        read_weights(reader, tail.outputs.as_flattened_mut())?;
    }
    Ok(())
}

fn write_layers(body: &mut Vec<u8>, layers: &Layers) {
    body.extend(cast_slice::<_, u8>(&layers.first));
    for tail in layers.tails.iter() {
        body.extend(cast_slice::<_, i32>(&tail.first_biases).iter().flat_map(|bias| bias.to_le_bytes()));
        write_weights(body, cast_slice(&tail.second));
        body.extend(cast_slice::<_, i32>(&tail.second_biases).iter().flat_map(|bias| bias.to_le_bytes()));
        write_weights(body, tail.outputs.as_flattened());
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
