//! A first project for somebody who has a sheet, or nothing yet.
