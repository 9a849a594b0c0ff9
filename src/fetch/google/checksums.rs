//! Telling whether a Drive file has changed, without downloading it. Google says so only to those with credentials.

use reqwest::StatusCode;
use serde::Deserialize;

use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::panics::lock;
use crate::fetch::saved::{Json, LinkedImage, LinkedImages, Stem};
use crate::fetch::session::{Session, side_by_side};

impl Session {
    /// Those that this run has used.
    pub(crate) fn linked_images(&self) -> LinkedImages {
        lock(&self.last_read.images).clone()
    }

    /// Asks about the images of a stored project's latest render. If one has changed, gives a hash of them all.
    pub(crate) fn poll_images(&self) -> Result<Option<Hash>, Diagnostic> {
        let rendered = self.last_read.polled_images();
        if rendered.is_empty() {
            return Ok(None);
        }
        let now = self.recheck(&rendered);
        // The rendered checksums stay, so that the difference does too until a render has succeeded.
        self.last_read.answer(&Stem::of_images(), "images", || now.clone().map(|_| Json(rendered.clone())))?;
        let now = now?;
        Ok((now != rendered).then(|| Hash::of_parts(now.values().map(|image| &image.checksum))))
    }

    /// The same images, with the checksums that they have now.
    pub(crate) fn recheck(&self, images: &LinkedImages) -> Result<LinkedImages, Diagnostic> {
        let keys = images.iter().filter_map(|(id, image)| Some((id.clone(), image.resource_key.clone()?)));
        lock(&self.google.resource_keys).extend(keys);
        side_by_side(&Vec::from_iter(images.keys()), |id| drop(self.checksum(id)));
        let now = |(id, image): (&String, &LinkedImage)| {
            Ok((id.clone(), LinkedImage { checksum: self.checksum(id)?, ..image.clone() }))
        };
        images.iter().map(now).collect()
    }

    pub(super) fn note_linked_image(&self, id: &str, checksum: &str) {
        let resource_key = lock(&self.google.resource_keys).get(id).cloned();
        lock(&self.last_read.images).insert(id.into(), LinkedImage { checksum: checksum.into(), resource_key });
    }

    /// Empty for a file that has none.
    pub(super) fn checksum(&self, id: &str) -> Result<String, Diagnostic> {
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Metadata {
            md5_checksum: String,
        }
        self.google.asked_checksums.get(id.to_owned(), || {
            let (reply, url) = self.call_api(self.file_request(id).query("fields", "md5Checksum"))?;
            match reply.status {
                StatusCode::OK => Ok(serde_json::from_slice::<Metadata>(&reply.body).unwrap_or_default().md5_checksum),
                StatusCode::NOT_FOUND => Err(self.out_of_reach("file", id)),
                _ => Err(self.api_failed(&reply, &url)),
            }
        })
    }
}
