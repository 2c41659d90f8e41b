//! The learning curve.

use serde::{Deserialize, Serialize};

use crate::plot::{Panel, Plot, Scale};

/// One point of the learning curve. Shares are from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Steps of the optimiser so far.
    pub step: u64,
    /// The mean loss since the point before.
    pub loss: f64,
    /// The share of new training problems that the guide has solved since the point before.
    pub training_solved: f64,
    /// The share of the larger validation problems that it solves now.
    pub validation_solved: f64,
}

pub(super) fn learning_curve(curve: &[Point]) -> Plot {
    let line = |name: &str, value: fn(&Point) -> f64| {
        (name.to_owned(), curve.iter().map(|point| (point.step as f64, value(point))).collect())
    };
    let panel = |title: &str, y_label, lines| Panel {
        title: title.into(),
        x_label: "step",
        y_label,
        scale: Scale::Linear,
        lines,
    };
    let solved = vec![
        line("training problems", |point| 100.0 * point.training_solved),
        line("larger validation problems", |point| 100.0 * point.validation_solved),
    ];
    Plot(vec![
        panel("Loss", "nats a choice", vec![line("training problems", |point| point.loss)]),
        panel("Solved", "%", solved),
    ])
}
