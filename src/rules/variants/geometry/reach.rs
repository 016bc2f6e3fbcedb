//! Where a piece goes from one cell. Its rays are sorted into sets, which are followed without a branch for each cell.

use super::cells::Cells;
use super::piece::Cell;
use crate::rules::variants::rules::Mode;
use arrayvec::ArrayVec;

/// The cells along one direction, nearest first.
#[derive(Clone)]
pub(crate) struct Ray {
    pub(crate) mode: Mode,
    pub(super) is_leap: bool,
    /// A cell that must be empty for a leap.
    pub(crate) gate: Option<Cell>,
    pub(crate) cells: ArrayVec<Cell, 15>,
}

impl Ray {
    /// Its cells as far as the first piece.
    fn slide(&self, occupied: Cells) -> Cells {
        let end = self.cells.iter().position(|&cell| occupied.has(cell)).map_or(self.cells.len(), |index| index + 1);
        self.cells[..end].iter().copied().collect()
    }
}

/// Two rays, along which the cells' numbers only rise and only fall.
struct Axis {
    mode: Mode,
    rising: Cells,
    falling: Cells,
}

/// What a piece bears on.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// Where it would take an enemy, whatever stands there now.
    pub(crate) attacks: Cells,
    /// The empty cells that it can move to.
    pub(crate) moves: Cells,
}

impl Scope {
    #[inline(always)]
    fn add(&mut self, mode: Mode, occupied: Cells, slide: impl Fn(Cells) -> Cells) {
        let near = slide(occupied);
        self.moves |= near;
        match mode {
            Mode::MoveOrTake => self.attacks |= near,
            Mode::Cannon => self.attacks |= slide(occupied & !near) & !near,
            _ => {}
        }
    }
}

/// All the rays of a piece on a cell, but for a king's glare and its one leap.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Reach {
    /// The leaps that nothing can block, by what they are good for.
    pub(crate) takes: Cells,
    steps: Cells,
    /// By their gate.
    lame_leaps: Vec<(Cell, Cells)>,
    /// The rays that fit no axis, such as those that turn a corner of the round board.
    windings: Vec<Ray>,
    /// Last, so that a piece with few of them touches few cache lines.
    axes: ArrayVec<Axis, 4>,
}

impl Reach {
    pub(super) fn new(origin: Cell, rays: &[Ray]) -> Self {
        let mut reach = Self::default();
        for ray in rays.iter().filter(|ray| !matches!(ray.mode, Mode::Glare | Mode::KingsLeap)) {
            let cells = ray.cells.iter().copied().collect();
            let path = || [origin].into_iter().chain(ray.cells.clone());
            if let Some(gate) = ray.gate {
                match reach.lame_leaps.iter_mut().find(|leaps| leaps.0 == gate) {
                    Some(leaps) => leaps.1 |= cells,
                    None => reach.lame_leaps.push((gate, cells)),
                }
            } else if ray.is_leap {
                reach.takes |= cells.only_if(ray.mode != Mode::Move);
                reach.steps |= cells.only_if(ray.mode != Mode::Take);
            } else if path().is_sorted()
                && let Some(half) = reach.vacancy(ray.mode, |axis| &mut axis.rising)
            {
                *half = cells;
            } else if path().rev().is_sorted()
                && let Some(half) = reach.vacancy(ray.mode, |axis| &mut axis.falling)
            {
                *half = cells;
            } else {
                reach.windings.push(ray.clone());
            }
        }
        reach
    }

    /// An empty half of an axis, if there is room for one.
    fn vacancy(&mut self, mode: Mode, half: fn(&mut Axis) -> &mut Cells) -> Option<&mut Cells> {
        let is_vacant = |axis: &mut Axis| axis.mode == mode && half(axis).is_empty();
        if !self.axes.iter_mut().any(is_vacant) {
            self.axes.try_push(Axis { mode, rising: Cells::NONE, falling: Cells::NONE }).ok()?;
        }
        let index = self.axes.iter_mut().position(is_vacant)?;
        Some(half(&mut self.axes[index]))
    }

    #[inline(always)]
    pub(crate) fn scope(&self, occupied: Cells) -> Scope {
        let mut scope = Scope { attacks: self.takes, moves: self.steps };
        for axis in &self.axes {
            scope.add(
                axis.mode,
                occupied,
                #[inline(always)]
                |occupied| axis.rising.up_to(occupied) | axis.falling.down_to(occupied),
            );
        }
        for &(gate, cells) in &self.lame_leaps {
            scope.add(Mode::MoveOrTake, occupied, |occupied| cells.only_if(!occupied.has(gate)));
        }
        for ray in &self.windings {
            scope.add(ray.mode, occupied, |occupied| ray.slide(occupied));
        }
        Scope { moves: scope.moves & !occupied, ..scope }
    }

    #[inline(always)]
    pub(crate) fn attacks(&self, occupied: Cells) -> Cells {
        self.scope(occupied).attacks
    }
}
