//! What `learn` is asked to do, and the opening of its run.

use super::folder::Run;
use super::import::Importer;
use crate::eval::nnue::Network;
use crate::files::FileError;
use crate::learning::data::outside;
use crate::learning::data::scored_pgn::PgnTerms;
use crate::learning::trainer::model::first_network;
use crate::random::Random;
use crate::rules::Kind;
use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) struct Plan {
    pub(crate) folder: PathBuf,
    /// Without one, that of the run or of the first network, or else chess.
    pub(crate) game: Option<Kind>,
    pub(crate) first_network: Option<PathBuf>,
    pub(crate) outside_games: Vec<PathBuf>,
    pub(crate) trusts_any_player: bool,
    /// Whether to train one generation on the games that there are, and play none for it.
    pub(crate) only_trains: bool,
    pub(crate) time: Option<Duration>,
    pub(crate) threads: usize,
    /// Overrides of the recipe.
    pub(crate) nodes: Option<u64>,
    pub(crate) width: Option<usize>,
}

impl Plan {
    /// The run with the outside games in it, and its best network. All damage is told to `say` now.
    pub(super) fn open_run(&self, say: &dyn Fn(&str)) -> Result<(Run, Network), Box<dyn Error>> {
        let load = |path| self.game.map_or_else(|| Network::load(path), |game| Network::load_for(game, path));
        let first = self.first_network.as_deref().map(load).transpose()?;
        let run = if Run::exists(&self.folder) {
            let run = Run::open(&self.folder)?;
            if let Some(first) = first
                && first.to_bytes() != Network::load(&run.network_path(0))?.to_bytes()
            {
                Err(FileError::new(
                    &self.folder,
                    "this run began from another network: leave out --from to resume it",
                ))?;
            }
            run
        } else {
            let untrained = || first_network(self.game.unwrap_or_default(), &mut Random::unpredictable());
            Run::create(&self.folder, &first.unwrap_or_else(untrained))?
        };
        let best = run.best_network()?;
        if let Some(game) = self.game.filter(|&game| game != best.game) {
            Err(FileError::new(&self.folder, format!("this run learns {}, not {}", best.game.name(), game.name())))?;
        }
        if let Some(path) = run.spare_foreign_best()? {
            say(&format!("warning: best.nnue was not this run's, and is now {}", path.display()));
        }
        run.audit()?
            .iter()
            .for_each(|problem| say(&format!("warning: {problem}. Every game that can be read is used.")));
        if !self.outside_games.is_empty() {
            self.import(&run, &best, say)?;
        }
        Ok((run, best))
    }

    fn import(&self, run: &Run, best: &Network, say: &dyn Fn(&str)) -> Result<(), Box<dyn Error>> {
        let mut importer = Importer::new(run, best.game)?;
        let terms = PgnTerms { model: best.wdl, trusts_any_player: self.trusts_any_player };
        for path in outside::files_in(&self.outside_games) {
            let problem = path.map_or_else(|problem| Ok(Some(problem)), |path| importer.import(&path, terms))?;
            problem.inspect(|problem| say(&format!("warning: {problem}")));
        }
        if importer.new_games + importer.known_games == 0 {
            return Err("--games gave no game to learn from".into());
        }
        say(&format!("Took in {} outside games; {} were known already.", importer.new_games, importer.known_games));
        Ok(())
    }
}
