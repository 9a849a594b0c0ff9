//! Every kind of fault, with its public name and what follows from it. `docs/codes.md` explains each.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Severity;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Consequence {
    Error,
    Warning,
    /// A warning for which a card would be printed with a placeholder, the wrong letters or lost words.
    StopsOrder,
}

macro_rules! codes {
    ($($consequence:ident { $($variant:ident = $name:literal,)* })*) => {
        /// Stored jobs hold these names, so a code that has been released is never removed or renamed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Code {
            $($(#[serde(rename = $name)] $variant,)*)*
            /// One that a newer server has sent.
            #[serde(other, rename = "UNKNOWN")]
            Unknown,
        }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            /// The name that users and programs see, such as `TEXT_OVERFLOW`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $($(Self::$variant => $name,)*)*
                    Self::Unknown => "UNKNOWN",
                }
            }

            fn consequence(self) -> Consequence {
                match self {
                    $($(Self::$variant => Consequence::$consequence,)*)*
                    Self::Unknown => Consequence::Error,
                }
            }
        }
    };
}

impl Code {
    /// What a diagnostic with this code is, unless the place that raises it says otherwise.
    pub(crate) fn severity(self) -> Severity {
        match self.consequence() {
            Consequence::Error => Severity::Error,
            Consequence::Warning | Consequence::StopsOrder => Severity::Warning,
        }
    }

    /// Whether files for a vendor are refused while a card has this fault.
    pub fn stops_order(self) -> bool {
        self.consequence() != Consequence::Warning
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

codes! {
    StopsOrder {
        ArtUnsupported = "ART_UNSUPPORTED",
        CardBlank = "CARD_BLANK",
        ElementOffCard = "ELEMENT_OFF_CARD",
        EncodingGuessed = "ENCODING_GUESSED",
        FontMissing = "FONT_MISSING",
        GlyphMissing = "GLYPH_MISSING",
        ImageMissing = "IMAGE_MISSING",
        LetterLost = "LETTER_LOST",
        ListOverflow = "LIST_OVERFLOW",
        MarkupUnresolved = "MARKUP_UNRESOLVED",
        QrUnreadable = "QR_UNREADABLE",
        RecolorIgnored = "RECOLOR_IGNORED",
        RowsHidden = "ROWS_HIDDEN",
        TextHidden = "TEXT_HIDDEN",
        TextOverflow = "TEXT_OVERFLOW",
        TranslationMissing = "TRANSLATION_MISSING",
    }
    Warning {
        BackMissing = "BACK_MISSING",
        BackUnused = "BACK_UNUSED",
        BleedEmpty = "BLEED_EMPTY",
        CellBeyondHeader = "CELL_BEYOND_HEADER",
        CopiesUnbound = "COPIES_UNBOUND",
        FolderEmpty = "FOLDER_EMPTY",
        FontInvalid = "FONT_INVALID",
        GroupUnknown = "GROUP_UNKNOWN",
        HeadingRow = "HEADING_ROW",
        ImageLowResolution = "IMAGE_LOW_RESOLUTION",
        IteratorCycles = "ITERATOR_CYCLES",
        KeyUnused = "KEY_UNUSED",
        NothingChanged = "NOTHING_CHANGED",
        OutputClash = "OUTPUT_CLASH",
        OutputEdited = "OUTPUT_EDITED",
        OutsideSafeZone = "OUTSIDE_SAFE_ZONE",
        PdfKeyUnused = "PDF_KEY_UNUSED",
        SheetPartial = "SHEET_PARTIAL",
        SheetStale = "SHEET_STALE",
        SnippetUnresolved = "SNIPPET_UNRESOLVED",
        TableEmpty = "TABLE_EMPTY",
        TextIgnored = "TEXT_IGNORED",
        TextOverlap = "TEXT_OVERLAP",
        TextTooSmall = "TEXT_TOO_SMALL",
        TotalRow = "TOTAL_ROW",
        RowsSkipped = "ROWS_SKIPPED",
        TtsUrlLocal = "TTS_URL_LOCAL",
        UidsNotKept = "UIDS_NOT_KEPT",
        VariableUnknown = "VARIABLE_UNKNOWN",
    }
    Error {
        ActionMissing = "ACTION_MISSING",
        ActionUnknown = "ACTION_UNKNOWN",
        AddressRepeated = "ADDRESS_REPEATED",
        ApiKeyRequired = "API_KEY_REQUIRED",
        AreaUnknown = "AREA_UNKNOWN",
        AttributeUnknown = "ATTRIBUTE_UNKNOWN",
        BackupFailed = "BACKUP_FAILED",
        BindingUnknown = "BINDING_UNKNOWN",
        BodyInvalid = "BODY_INVALID",
        CallbackSecretMissing = "CALLBACK_SECRET_MISSING",
        CampaignUnknown = "CAMPAIGN_UNKNOWN",
        Cancelled = "CANCELLED",
        CatalogInvalid = "CATALOG_INVALID",
        CellError = "CELL_ERROR",
        CellNotWritable = "CELL_NOT_WRITABLE",
        ChangesUnknown = "CHANGES_UNKNOWN",
        ColumnRepeated = "COLUMN_REPEATED",
        ColumnUnknown = "COLUMN_UNKNOWN",
        ComponentUnknown = "COMPONENT_UNKNOWN",
        ConditionInvalid = "CONDITION_INVALID",
        ContentTypeUnsupported = "CONTENT_TYPE_UNSUPPORTED",
        DeckRepeated = "DECK_REPEATED",
        DeckUnknown = "DECK_UNKNOWN",
        DiceInvalid = "DICE_INVALID",
        EditClash = "EDIT_CLASH",
        EditInvalid = "EDIT_INVALID",
        ElementUnknown = "ELEMENT_UNKNOWN",
        ExpressionFailed = "EXPRESSION_FAILED",
        ExpressionInvalid = "EXPRESSION_INVALID",
        FetchBlocked = "FETCH_BLOCKED",
        FetchFailed = "FETCH_FAILED",
        FileAmbiguous = "FILE_AMBIGUOUS",
        FileChanged = "FILE_CHANGED",
        FileMissing = "FILE_MISSING",
        FileNotShared = "FILE_NOT_SHARED",
        FileRepeated = "FILE_REPEATED",
        FileUnreadable = "FILE_UNREADABLE",
        FillEmpty = "FILL_EMPTY",
        FilterEmpty = "FILTER_EMPTY",
        Forbidden = "FORBIDDEN",
        ForwardedRefused = "FORWARDED_REFUSED",
        FrameworkUnknown = "FRAMEWORK_UNKNOWN",
        FrameBindingType = "FRAME_BINDING_TYPE",
        FrameBindingUndeclared = "FRAME_BINDING_UNDECLARED",
        FrameBindingUnknown = "FRAME_BINDING_UNKNOWN",
        FrameCodeRefused = "FRAME_CODE_REFUSED",
        FrameFrameworkMismatch = "FRAME_FRAMEWORK_MISMATCH",
        FrameUnknown = "FRAME_UNKNOWN",
        GoogleCredentials = "GOOGLE_CREDENTIALS",
        HeaderConflict = "HEADER_CONFLICT",
        HeaderOrder = "HEADER_ORDER",
        HostRefused = "HOST_REFUSED",
        IdempotencyKeyReused = "IDEMPOTENCY_KEY_REUSED",
        IdsInvalid = "IDS_INVALID",
        IdRepeated = "ID_REPEATED",
        ImageAmbiguous = "IMAGE_AMBIGUOUS",
        ImageInvalid = "IMAGE_INVALID",
        ImageUnknown = "IMAGE_UNKNOWN",
        ImportUnknown = "IMPORT_UNKNOWN",
        InputMissing = "INPUT_MISSING",
        InputNotRolled = "INPUT_NOT_ROLLED",
        InputUnknown = "INPUT_UNKNOWN",
        Internal = "INTERNAL",
        ItemAmbiguous = "ITEM_AMBIGUOUS",
        ItemUnknown = "ITEM_UNKNOWN",
        JobHasNoOutputs = "JOB_HAS_NO_OUTPUTS",
        JobInterrupted = "JOB_INTERRUPTED",
        JobInUse = "JOB_IN_USE",
        JobUnknown = "JOB_UNKNOWN",
        JsonInvalid = "JSON_INVALID",
        KeyConflict = "KEY_CONFLICT",
        KeyMissing = "KEY_MISSING",
        KeyRepeated = "KEY_REPEATED",
        KeyUnknown = "KEY_UNKNOWN",
        LimitExceeded = "LIMIT_EXCEEDED",
        LookupAmbiguous = "LOOKUP_AMBIGUOUS",
        LookupMissing = "LOOKUP_MISSING",
        LookupUnknown = "LOOKUP_UNKNOWN",
        MemberUnknown = "MEMBER_UNKNOWN",
        MethodNotAllowed = "METHOD_NOT_ALLOWED",
        NameInvalid = "NAME_INVALID",
        NameUnknown = "NAME_UNKNOWN",
        NothingToUndo = "NOTHING_TO_UNDO",
        NotAccepted = "NOT_ACCEPTED",
        NotEnoughPieces = "NOT_ENOUGH_PIECES",
        NoDeck = "NO_DECK",
        NoItems = "NO_ITEMS",
        NoRender = "NO_RENDER",
        NoSheet = "NO_SHEET",
        NumberAmbiguous = "NUMBER_AMBIGUOUS",
        OptionInvalid = "OPTION_INVALID",
        OriginRefused = "ORIGIN_REFUSED",
        OutputBusy = "OUTPUT_BUSY",
        OutputExists = "OUTPUT_EXISTS",
        OutputFailed = "OUTPUT_FAILED",
        OutputForeign = "OUTPUT_FOREIGN",
        ParentInvalid = "PARENT_INVALID",
        PathInvalid = "PATH_INVALID",
        PathOutsideProject = "PATH_OUTSIDE_PROJECT",
        PdfDoesNotFit = "PDF_DOES_NOT_FIT",
        PdfSettingsConflict = "PDF_SETTINGS_CONFLICT",
        PieceUnknown = "PIECE_UNKNOWN",
        ProjectExists = "PROJECT_EXISTS",
        ProjectUnknown = "PROJECT_UNKNOWN",
        PullConflict = "PULL_CONFLICT",
        PullFailed = "PULL_FAILED",
        PushConflict = "PUSH_CONFLICT",
        PushFailed = "PUSH_FAILED",
        QuoteUnclosed = "QUOTE_UNCLOSED",
        RangeUnsatisfiable = "RANGE_UNSATISFIABLE",
        ReferenceCycle = "REFERENCE_CYCLE",
        ReferenceInvalid = "REFERENCE_INVALID",
        RenderMissing = "RENDER_MISSING",
        RequirementFailed = "REQUIREMENT_FAILED",
        RollExpired = "ROLL_EXPIRED",
        RollLimit = "ROLL_LIMIT",
        RollRequired = "ROLL_REQUIRED",
        RollSpent = "ROLL_SPENT",
        RollUnknown = "ROLL_UNKNOWN",
        RollVoided = "ROLL_VOIDED",
        RouteUnknown = "ROUTE_UNKNOWN",
        ServerFailed = "SERVER_FAILED",
        SettingsInvalid = "SETTINGS_INVALID",
        SheetEmpty = "SHEET_EMPTY",
        SheetInvalid = "SHEET_INVALID",
        SheetNotShared = "SHEET_NOT_SHARED",
        SignatureInvalid = "SIGNATURE_INVALID",
        SnapshotInvalid = "SNAPSHOT_INVALID",
        SnapshotUnknown = "SNAPSHOT_UNKNOWN",
        SnippetInvalid = "SNIPPET_INVALID",
        StoreFailed = "STORE_FAILED",
        StoreFull = "STORE_FULL",
        StoreLocked = "STORE_LOCKED",
        StoreNewer = "STORE_NEWER",
        Strict = "STRICT",
        SyntaxUnsupported = "SYNTAX_UNSUPPORTED",
        TabAmbiguous = "TAB_AMBIGUOUS",
        TabUnknown = "TAB_UNKNOWN",
        TargetAmbiguous = "TARGET_AMBIGUOUS",
        TargetInvalid = "TARGET_INVALID",
        TargetUnknown = "TARGET_UNKNOWN",
        TemplateUnknown = "TEMPLATE_UNKNOWN",
        TextUnclosed = "TEXT_UNCLOSED",
        TrashUnknown = "TRASH_UNKNOWN",
        UidRepeated = "UID_REPEATED",
        Unauthorized = "UNAUTHORIZED",
        UpdateConflict = "UPDATE_CONFLICT",
        UrlInvalid = "URL_INVALID",
        ValueInvalid = "VALUE_INVALID",
        VendorSizeUnknown = "VENDOR_SIZE_UNKNOWN",
        VersionUnknown = "VERSION_UNKNOWN",
        WatchFailed = "WATCH_FAILED",
        WebhookUnknown = "WEBHOOK_UNKNOWN",
    }
}
