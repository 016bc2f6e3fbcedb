//! The networks inside the binary. Each is unpacked on first use.

use super::network::Network;
use crate::rules::Kind;
use once_cell::sync::{Lazy, OnceCell};
use std::sync::Arc;

#[cfg(evalfile)]
static CHESS: &[u8] = include_bytes!(env!("EVALFILE"));
#[cfg(not(evalfile))]
static CHESS: &[u8] = include_bytes!("../../nnue/default.nnue");

static TEN_BY_EIGHT: &[u8] = include_bytes!("../../nnue/capablanca.nnue");
/// Carrera's game has the board and the pieces of Capablanca's, so one network serves both.
static FAMILY: [(&str, &[u8]); 3] =
    [("xiangqi", include_bytes!("../../nnue/xiangqi.nnue")), ("capablanca", TEN_BY_EIGHT), ("carrera", TEN_BY_EIGHT)];

impl Network {
    /// The one for chess.
    pub(crate) fn embedded() -> Arc<Self> {
        static NETWORK: Lazy<Arc<Network>> = Lazy::new(|| {
            // Only a build with a bad EVALFILE can fail here, and `make` tries it before handing it over.
            let network = Network::from_bytes(CHESS).and_then(|network| network.only_for(Kind::Chess));
            Arc::new(network.unwrap_or_else(|cause| {
                eprintln!("error: EVALFILE: {cause}");
                std::process::exit(1)
            }))
        });
        NETWORK.clone()
    }

    /// None for a game that comes with only its hand-made evaluation.
    pub(crate) fn embedded_for(game: Kind) -> Option<Arc<Self>> {
        static NETWORKS: [OnceCell<Arc<Network>>; FAMILY.len()] = [const { OnceCell::new() }; FAMILY.len()];
        if game == Kind::Chess {
            return Some(Self::embedded());
        }
        let index = FAMILY.iter().position(|&(name, _)| name == game.name())?;
        let unpack = || {
            let mut network = Self::from_bytes(FAMILY[index].1).expect("the tests open it");
            network.game = game;
            Arc::new(network)
        };
        Some(NETWORKS[index].get_or_init(unpack).clone())
    }

    /// Tells this build's networks for the other games from another build's.
    pub(crate) fn embedded_variants_checksum() -> u32 {
        // Each file ends in the checksum of its content.
        crc32fast::hash(&FAMILY.map(|(_, bytes)| &bytes[bytes.len() - 4..]).concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_network_of_the_family_has_its_game_s_board_and_pieces() {
        let pieces = |game| match game {
            Kind::Variant(variant) => {
                variant.rules.piece_types.iter().map(|piece| (piece.letters, piece.value)).collect()
            }
            Kind::Chess => Vec::new(),
        };
        for (name, bytes) in FAMILY {
            let (game, learned) = (Kind::named(name).unwrap(), Network::from_bytes(bytes).unwrap().game);
            assert_eq!(
                (super::super::Shape::least(game).input_count(), pieces(game)),
                (super::super::Shape::least(learned).input_count(), pieces(learned))
            );
            assert_eq!(Network::embedded_for(game).unwrap().game.name(), name);
        }
        assert!(Network::embedded_for(Kind::named("rutland").unwrap()).is_none());
    }
}
