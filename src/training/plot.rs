//! A run's Elo against its core-hours, as SVG.

use super::generation::{Generation, gain};

const LEFT: f64 = 70.0;
const TOP: f64 = 40.0;
const WIDTH: f64 = 540.0;
const HEIGHT: f64 = 270.0;

/// Round numbers from zero to at least `most`.
fn ticks(most: f64) -> Vec<f64> {
    let unit = 10f64.powf((most / 6.0).log10().floor());
    let step =
        [1.0, 2.0, 5.0, 10.0].into_iter().map(|times| times * unit).find(|step| most / step <= 6.0).unwrap_or(most);
    (0..=(most / step).ceil().min(7.0) as u32).map(|count| (f64::from(count) * step * 1e6).round() / 1e6).collect()
}

pub(super) fn draw(generations: &[Generation]) -> String {
    let mut points = vec![(0.0, 0.0)];
    for generation in generations {
        let gain = if generation.promoted { gain(generation.games).0 } else { 0.0 };
        points.push((generation.core_hours, points[points.len() - 1].1 + gain));
    }
    let hours = ticks(points.iter().map(|point| point.0).fold(0.001, f64::max));
    let elos = ticks(points.iter().map(|point| point.1).fold(10.0, f64::max));
    let x = |value: f64| LEFT + WIDTH * value / hours[hours.len() - 1];
    let y = |value: f64| TOP + HEIGHT * (1.0 - value.max(0.0) / elos[elos.len() - 1]);
    let label = |x: f64, y: f64, anchor: &str, text: &str| {
        format!("<text x='{x:.0}' y='{y:.0}' text-anchor='{anchor}'>{text}</text>\n")
    };

    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' width='640' height='360' font-family='sans-serif' font-size='13'>\n",
    );
    svg += "<rect width='640' height='360' fill='white'/>\n";
    svg += &label(LEFT, 22.0, "start", "Elo over the first network, summed from each generation's fixed-node games");
    svg += &label(LEFT + WIDTH / 2.0, TOP + HEIGHT + 40.0, "middle", "core-hours");
    for &elo in &elos {
        svg += &format!("<path d='M{LEFT} {:.0}h{WIDTH}' stroke='#ddd'/>\n", y(elo));
        svg += &label(LEFT - 8.0, y(elo) + 4.0, "end", &elo.to_string());
    }
    for &hour in &hours {
        svg += &label(x(hour), TOP + HEIGHT + 20.0, "middle", &hour.to_string());
    }
    let line: Vec<String> = points.iter().map(|&(hour, elo)| format!("{:.1},{:.1}", x(hour), y(elo))).collect();
    svg + &format!("<polyline points='{}' fill='none' stroke='#1f6fb5' stroke-width='2'/>\n</svg>\n", line.join(" "))
}
