//! Dice outside any campaign.

use axum::extract::State;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::play::dice::{Formula, Odds, Throw};
use crate::server::http::extract::{Json, Query};
use crate::server::http::{App, Problem};

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Dice {
    /// Dice notation, such as `4d6kh3+2`.
    pub formula: String,
}

/// Roll dice
#[utoipa::path(post, path = "/roll", tag = "Play", responses((status = OK, description = "The throw", body = Throw)))]
pub async fn roll_dice(Json(dice): Json<Dice>) -> Result<Json<Throw>, Problem> {
    Ok(Json(Formula::parse(&dice.formula)?.throw(&mut rand::rng())?))
}

/// Work out the odds of a formula
#[utoipa::path(get, path = "/odds", tag = "Play", params(Dice),
    responses((status = OK, description = "How likely each total is", body = Odds)))]
pub async fn show_odds(State(app): State<App>, Query(dice): Query<Dice>) -> Result<Json<Odds>, Problem> {
    // The + of a formula that is typed into a URL arrives as a space, and `2d20kh 5` would keep five dice.
    let spaces_are_meant = dice.formula.contains('+') || dice.formula.contains(" - ");
    let typed = if spaces_are_meant { dice.formula.clone() } else { dice.formula.trim().replace(' ', "+") };
    let formula = Formula::parse(&typed).or_else(|_| Formula::parse(&dice.formula))?;
    Ok(Json(app.jobs.compute(move |_| formula.odds(&mut rand::rng())).await??))
}
