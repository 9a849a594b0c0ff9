//! The URLs at which players' machines will find an export's images.

use url::{Host, Url};

use super::gallery::{Gallery, ImageId};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::output::write_failed;
use crate::export::Run;

/// In the gallery's order. An image with no URL has its path among the outputs.
pub struct Addresses(Vec<String>);

pub fn check_base_url(typed: &str) -> Result<Url, Diagnostic> {
    let url = Url::parse(typed.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "file"));
    url.ok_or_else(|| {
        Diagnostic::new(Code::OptionInvalid, format!("The base URL {} is not a web address.", quoted(typed)))
            .hint("Give the address of the folder that will hold the images, as in https://example.com/game/.")
    })
}

impl Addresses {
    /// Beneath `base` if there is one. Else the images, which must have been written, are published if they can be.
    pub fn of(gallery: &Gallery, folder: &str, base: Option<&Url>, run: &Run) -> Result<Self, Diagnostic> {
        let address = |file: &str| match base.cloned() {
            Some(mut url) => {
                if let Ok(mut steps) = url.path_segments_mut() {
                    steps.pop_if_empty().push(file);
                }
                Ok(url.into())
            }
            None => {
                let path = format!("{folder}/{file}");
                Ok(run.sink.publish(&path).map_err(write_failed)?.unwrap_or(path))
            }
        };
        gallery.files().map(address).collect::<Result<_, _>>().map(Self)
    }

    pub fn get(&self, image: ImageId) -> &str {
        &self.0[image.0]
    }

    pub fn are_paths(&self) -> bool {
        self.0.first().is_some_and(|address| Url::parse(address).is_err())
    }

    /// A warning if other players could not open the images.
    pub fn only_local(&self, folder: &str) -> Option<Diagnostic> {
        let message = match Url::parse(self.0.first()?) {
            Ok(url) if !is_this_machine(&url) => return None,
            Ok(_) => {
                format!("Only this machine can open the images in the folder {folder}/, so other players see none.")
            }
            Err(_) => {
                format!("The images in the folder {folder}/ have no web address, so the tabletop cannot load them.")
            }
        };
        let hint = format!(
            "Upload the images in {folder}/ to a web folder, and render again with its address as base_url. \
             Or render a stored project on a server whose server.public_url others can reach."
        );
        Some(Diagnostic::new(Code::TtsUrlLocal, message).hint(hint))
    }
}

fn is_this_machine(url: &Url) -> bool {
    match url.host() {
        None => true,
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unspecified(),
    }
}
