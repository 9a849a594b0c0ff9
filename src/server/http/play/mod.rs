//! Dice and campaigns.

mod actions;
mod areas;
mod campaigns;
mod dice;
mod elements;
mod entries;
mod events;
mod members;
mod refusal;
mod seat;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;

pub fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(dice::roll_dice))
        .routes(routes!(dice::show_odds))
        .routes(routes!(campaigns::start_campaign, campaigns::list_campaigns, campaigns::delete_any_campaign))
        .routes(routes!(campaigns::show_campaign, campaigns::delete_campaign))
        .routes(routes!(campaigns::update_campaign))
        .routes(routes!(members::add_player, members::list_players))
        .routes(routes!(members::replace_token))
        .routes(routes!(members::show_me, members::change_me))
        .routes(routes!(elements::add_element, elements::list_elements))
        .routes(routes!(elements::show_element))
        .routes(routes!(elements::show_frame))
        .routes(routes!(actions::roll_badge))
        .routes(routes!(actions::roll_input))
        .routes(routes!(actions::run_action))
        .routes(routes!(actions::undo_action))
        .routes(routes!(entries::read_log))
        .routes(routes!(entries::read_ledger))
        .routes(routes!(events::follow_campaign))
        .routes(routes!(areas::add_area, areas::list_areas))
        .routes(routes!(areas::show_area))
        .routes(routes!(areas::shuffle_area))
        .routes(routes!(areas::draw_pieces))
        .routes(routes!(areas::get_area_back))
        .routes(routes!(areas::move_piece))
        .routes(routes!(areas::flip_piece))
        .routes(routes!(areas::get_piece_front))
        .routes(routes!(areas::get_piece_back))
}
