openapi: 3.1.0
info:
  title: Deckpress
  description: 'Turns a template and a spreadsheet into a tabletop game: card PNGs, print-ready PDFs and game data'
  license:
    name: MIT
    identifier: MIT
  version: 0.1.0
paths:
  /campaigns:
    get:
      tags:
      - Play
      summary: List campaigns
      operationId: list_campaigns
      parameters:
      - name: project
        in: query
        description: Only the campaigns of this project.
        required: false
        schema:
          type:
          - string
          - 'null'
      responses:
        '200':
          description: Newest first
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CampaignList'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    post:
      tags:
      - Play
      summary: Start a campaign
      description: It keeps the project's files and its latest render as they are now, until a GM updates it.
      operationId: start_campaign
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewCampaign'
        required: true
      responses:
        '201':
          description: The campaign
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StartedCampaign'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    delete:
      tags:
      - Play
      summary: Delete a campaign with the API key
      description: For one whose GMs are gone, or should no longer have the game.
      operationId: delete_any_campaign
      parameters:
      - name: id
        in: query
        description: The campaign's id.
        required: true
        schema:
          type: string
      responses:
        '204':
          description: It is gone
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /campaigns/{campaign}:
    get:
      tags:
      - Play
      summary: Show a campaign
      operationId: show_campaign
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The campaign
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CampaignDetail'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    delete:
      tags:
      - Play
      summary: Delete a campaign
      description: For GMs. Its log and ledger go with it, and its files and render can expire again.
      operationId: delete_campaign
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      responses:
        '204':
          description: It is gone
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/areas:
    get:
      tags:
      - Play
      summary: List areas
      operationId: list_areas
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Each with the pieces that the caller may see
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AreaList'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    post:
      tags:
      - Play
      summary: Make an area
      description: A player may make only their own, with no `accepts` or `fill`.
      operationId: add_area
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewArea'
        required: true
      responses:
        '201':
          description: The area
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Area'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/areas/{area}:
    get:
      tags:
      - Play
      summary: Show an area
      operationId: show_area
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: area
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: With the pieces that the caller may see
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Area'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/areas/{area}/back.png:
    get:
      tags:
      - Play
      summary: Get the back that all of an area's pieces have
      operationId: get_area_back
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: area
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The image
          content:
            image/png:
              schema:
                $ref: '#/components/schemas/Binary'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/areas/{area}/draw:
    post:
      tags:
      - Play
      summary: Draw from the top of an area
      operationId: draw_pieces
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: area
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Draw'
        required: true
      responses:
        '200':
          description: What was drawn
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Moved'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/areas/{area}/shuffle:
    post:
      tags:
      - Play
      summary: Shuffle an area
      operationId: shuffle_area
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: area
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The area. Its face-down pieces have new ids.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Area'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/elements:
    get:
      tags:
      - Play
      summary: List elements
      operationId: list_elements
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: owner
        in: query
        description: Only the elements of the member with this id.
        required: false
        schema:
          type:
          - string
          - 'null'
      responses:
        '200':
          description: Oldest first
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ElementList'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    post:
      tags:
      - Play
      summary: Make an element
      description: A player may make their own, and a GM anybody's.
      operationId: add_element
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewElement'
        required: true
      responses:
        '201':
          description: The element
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Element'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/elements/{element}:
    get:
      tags:
      - Play
      summary: Show an element
      operationId: show_element
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: element
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The element, with its derived values
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Element'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/elements/{element}/actions/{action}:
    post:
      tags:
      - Play
      summary: Run an action
      description: For the element's owner and for GMs. An action with no inputs needs no body.
      operationId: run_action
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: element
        in: path
        required: true
        schema:
          type: string
      - name: action
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              oneOf:
              - $ref: '#/components/schemas/ActionArguments'
              - type: 'null'
      responses:
        '200':
          description: The element, once the action is on disk
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Element'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/elements/{element}/actions/{action}/inputs/{input}/roll:
    post:
      tags:
      - Play
      summary: Have the server roll for an action's input
      description: The roll voids the caller's earlier one for this input, and can be spent once within 15 minutes.
      operationId: roll_input
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: element
        in: path
        required: true
        schema:
          type: string
      - name: action
        in: path
        required: true
        schema:
          type: string
      - name: input
        in: path
        required: true
        schema:
          type: string
      responses:
        '201':
          description: The roll
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ServerRoll'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/elements/{element}/frames/{name}:
    get:
      tags:
      - Play
      summary: Show one of an element's Frames
      operationId: show_frame
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: element
        in: path
        required: true
        schema:
          type: string
      - name: name
        in: path
        description: The stem of the Frame's file. With `.png` or `.pdf` after it, the Frame is drawn.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The Frame, filled in
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FrameView'
            image/png:
              schema:
                $ref: '#/components/schemas/Binary'
            application/pdf:
              schema:
                $ref: '#/components/schemas/Binary'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/events:
    get:
      tags:
      - Play
      summary: Follow the campaign
      description: |-
        Server-sent events, as this member may see them: `ready` first, then `log` and `ledger` with an entry, `element` and
        `member` with the new state, and `area` with the id of one that changed. A listener who falls far behind is cut off.
        Past events are not replayed, so read the state again after each `ready`.
      operationId: follow_campaign
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The events
          content:
            text/event-stream:
              schema:
                type: string
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/ledger:
    get:
      tags:
      - Play
      summary: Read the ledger
      operationId: read_ledger
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: order
        in: query
        description: Which end to start from.
        required: false
        schema:
          type: string
          enum:
          - oldest
          - newest
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type:
          - integer
          - 'null'
          format: int64
      - name: limit
        in: query
        description: 100 by default, and at most 1000.
        required: false
        schema:
          type:
          - integer
          - 'null'
          format: int32
          minimum: 0
      responses:
        '200':
          description: The changes that the caller may see
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entries_LedgerEntry'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/log:
    get:
      tags:
      - Play
      summary: Read the log
      operationId: read_log
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: order
        in: query
        description: Which end to start from.
        required: false
        schema:
          type: string
          enum:
          - oldest
          - newest
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type:
          - integer
          - 'null'
          format: int64
      - name: limit
        in: query
        description: 100 by default, and at most 1000.
        required: false
        schema:
          type:
          - integer
          - 'null'
          format: int32
          minimum: 0
      responses:
        '200':
          description: The rolls and log lines that the caller may see
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entries_LogEntry'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/me:
    get:
      tags:
      - Play
      summary: Show whose token this is
      operationId: show_me
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The caller
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Me'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    patch:
      tags:
      - Play
      summary: Change one's own name or roll audience
      operationId: change_me
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MemberChange'
        required: true
      responses:
        '200':
          description: The caller
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Member'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/pieces/{piece}/back.png:
    get:
      tags:
      - Play
      summary: Get a piece's back
      operationId: get_piece_back
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: piece
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The image
          content:
            image/png:
              schema:
                $ref: '#/components/schemas/Binary'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/pieces/{piece}/flip:
    post:
      tags:
      - Play
      summary: Turn a piece over
      operationId: flip_piece
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: piece
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The piece
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Piece'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/pieces/{piece}/front.png:
    get:
      tags:
      - Play
      summary: Get a piece's face, if the caller may see it
      operationId: get_piece_front
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: piece
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The image
          content:
            image/png:
              schema:
                $ref: '#/components/schemas/Binary'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/pieces/{piece}/move:
    post:
      tags:
      - Play
      summary: Move a piece to the top of an area
      operationId: move_piece
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: piece
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Destination'
        required: true
      responses:
        '200':
          description: What was moved
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Moved'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/players:
    get:
      tags:
      - Play
      summary: List the members
      operationId: list_players
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Players and GMs, in the order that they joined
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PlayerList'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    post:
      tags:
      - Play
      summary: Add a player or a GM
      description: For GMs.
      operationId: add_player
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewMember'
        required: true
      responses:
        '201':
          description: The member, with their token
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Invitation'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/players/{player}/token:
    post:
      tags:
      - Play
      summary: Replace a member's token
      description: For that member and for GMs. The old token stops working, and the log tells everyone.
      operationId: replace_token
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: player
        in: path
        description: A member's id.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The member, with their new token
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Invitation'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/rolls:
    post:
      tags:
      - Play
      summary: Roll a badge's dice
      description: The roll goes into the log, for the caller's roll audience. It changes nothing, and no action takes it.
      operationId: roll_badge
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Dice'
        required: true
      responses:
        '201':
          description: The throw
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Throw'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/undo:
    post:
      tags:
      - Play
      summary: Undo the last action
      description: For GMs. It adds a ledger entry that reverses the newest action that still stands. Spent rolls stay spent.
      operationId: undo_action
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: What was undone
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Undone'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /campaigns/{campaign}/update:
    post:
      tags:
      - Play
      summary: Update a campaign to its project's newest files and render
      description: For GMs. It voids open rolls, and undo does not go back past it.
      operationId: update_campaign
      parameters:
      - name: campaign
        in: path
        description: The campaign's id. The route takes a member's token, not the API key.
        required: true
        schema:
          type: string
      - name: discard
        in: query
        description: Reset attributes whose type has changed, and take out the pieces of items that are gone.
        required: false
        schema:
          type: boolean
      responses:
        '200':
          description: The campaign
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CampaignDetail'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /check:
    post:
      tags:
      - Rendering
      summary: Find every fault, with no output
      operationId: check_upload
      parameters:
      - name: outputs
        in: query
        description: What to make, such as `png,pdf`. `items.json` is always written.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: filter
        in: query
        description: '`Column:Value`. Narrows the template''s `Filter`.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: deck
        in: query
        description: Only this deck.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: edition
        in: query
        description: Only this one of the `Variants`.
        required: false
        schema:
          type: string
      - name: dpi
        in: query
        description: In place of the template's `OutputDPI`.
        required: false
        schema:
          type: number
          format: double
      - name: paper
        in: query
        description: In place of the template's paper, such as `Letter`.
        required: false
        schema:
          type: string
      - name: const
        in: query
        description: '`Name:Value`, in place of that constant.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: strict
        in: query
        description: Warnings count as errors.
        required: false
        schema:
          type: boolean
      - name: base_url
        in: query
        description: Where you will upload the images of a tabletop export.
        required: false
        schema:
          type: string
      requestBody:
        description: A template, files or a zipped folder
        content:
          application/json:
            schema:
              type: object
          application/zip:
            schema:
              $ref: '#/components/schemas/Binary'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FileParts'
        required: true
      responses:
        '200':
          description: What a render would report
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verdict'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /docs:
    get:
      tags:
      - Server
      summary: This API, as a page on which it can be tried
      operationId: show_docs
      responses:
        '200':
          description: The page
          content:
            text/html:
              schema:
                type: string
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /health:
    get:
      tags:
      - Server
      summary: Whether the server is up
      operationId: show_health
      responses:
        '200':
          description: It is
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
  /hooks/{name}:
    post:
      tags:
      - Webhooks
      summary: Say that a project's sheet has changed
      description: |-
        Signed as Standard Webhooks describes. Calls that come close together share one job, and a repeated id
        starts nothing.
      operationId: call_webhook
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: webhook-id
        in: header
        description: Different for each call.
        required: true
        schema:
          type: string
      - name: webhook-timestamp
        in: header
        description: Seconds since 1970, within 300 of the server's time.
        required: true
        schema:
          type: string
      - name: webhook-signature
        in: header
        description: '`v1,` and the base64 of the HMAC-SHA256 of `id.timestamp.body`.'
        required: true
        schema:
          type: string
      requestBody:
        description: 'Anything: it is signed, and not read'
        content:
          '*/*':
            schema:
              oneOf:
              - $ref: '#/components/schemas/Binary'
              - type: 'null'
      responses:
        '202':
          description: The job that will show the change
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '204':
          description: The call is a repeat, and its job has been deleted
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
  /jobs:
    get:
      tags:
      - Jobs
      summary: List jobs
      operationId: list_jobs
      parameters:
      - name: status
        in: query
        description: Only jobs with this status.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 'How many: 50 unless given, and at most 1000.'
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A page of jobs
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobList'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /jobs/{id}:
    get:
      tags:
      - Jobs
      summary: Show a job
      operationId: show_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: wait
        in: query
        description: Seconds to hold the answer until the job ends (200) or they run out (202).
        required: false
        schema:
          type: number
          format: double
      responses:
        '200':
          description: The job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: '`wait` ran out'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    delete:
      tags:
      - Jobs
      summary: Remove a job
      description: It stops if it is running. Its outputs go too. One that a snapshot or a campaign uses stays (409).
      operationId: delete_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: It is gone
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /jobs/{id}/accepts:
    post:
      tags:
      - Items
      summary: List the items that an area would accept
      operationId: list_accepted
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AcceptsQuestion'
        required: true
      responses:
        '200':
          description: Those that it accepts
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AcceptedItems'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /jobs/{id}/archive.zip:
    get:
      tags:
      - Jobs
      summary: Download all outputs as a zip
      operationId: download_archive
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The zip
          content:
            application/zip:
              schema:
                $ref: '#/components/schemas/Binary'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /jobs/{id}/cancel:
    post:
      tags:
      - Jobs
      summary: Stop a job
      operationId: cancel_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: 'The job: cancelled, unless it had ended already'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /jobs/{id}/changes:
    get:
      tags:
      - Items
      summary: List what has changed since an earlier render
      operationId: list_changes
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: since
        in: query
        description: A job's id, or a snapshot of this job's project.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The items, with the cells that differ
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Changes'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /jobs/{id}/events:
    get:
      tags:
      - Jobs
      summary: Follow a job
      description: 'Each event''s data is the job: `progress` whenever its status or progress has changed, and `done` when it has ended.'
      operationId: follow_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Server-sent events
          content:
            text/event-stream:
              schema:
                type: string
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /jobs/{id}/files/{path}:
    get:
      tags:
      - Jobs
      summary: Download an output
      description: '`Range`, `If-Range`, `If-Match` and `If-None-Match` are honoured.'
      operationId: download_output
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The file
          content:
            '*/*': {}
        '206':
          description: The range
          content:
            '*/*': {}
        '304':
          description: Unchanged
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /jobs/{id}/items:
    get:
      tags:
      - Items
      summary: List a job's items
      operationId: list_items
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: type
        in: query
        description: Any of these types.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: role
        in: query
        description: Any of these roles.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: tag
        in: query
        description: All of these tags.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: property
        in: query
        description: '`name:value`, such as `suit:hearts`. Values of one name combine with or.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: offset
        in: query
        description: How many matches to skip.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: limit
        in: query
        description: 'How many: 500 unless given, and at most 10000.'
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          description: A page of the items that match
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ItemPage'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /jobs/{id}/resolve:
    get:
      tags:
      - Items
      summary: Find what a name stands for
      operationId: resolve_name
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: q
        in: query
        description: A uid, id, address or name, or a part of an item's text.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Items, decks and groups
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Matches'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /metrics:
    get:
      tags:
      - Server
      summary: Figures for Prometheus
      operationId: show_metrics
      responses:
        '200':
          description: In the text format
          content:
            text/plain:
              schema:
                type: string
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /odds:
    get:
      tags:
      - Play
      summary: Work out the odds of a formula
      operationId: show_odds
      parameters:
      - name: formula
        in: query
        description: Dice notation, such as `4d6kh3+2`.
        required: true
        schema:
          type: string
      responses:
        '200':
          description: How likely each total is
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Odds'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /openapi.yaml:
    get:
      tags:
      - Server
      summary: This API, in OpenAPI
      operationId: show_openapi
      responses:
        '200':
          description: The document
          content:
            application/yaml:
              schema:
                type: string
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /preview:
    post:
      tags:
      - Rendering
      summary: Draw one face at once
      operationId: preview_upload
      parameters:
      - name: item
        in: query
        description: An id, or a position from 1. The first item if left out.
        required: false
        schema:
          type: string
      - name: side
        in: query
        description: '`front` or `back`.'
        required: false
        schema:
          type: string
      - name: guides
        in: query
        description: Shows the bleed, and draws the trim and the safe zone.
        required: false
        schema:
          type: boolean
      - name: format
        in: query
        description: '`png`, or `json` for the image with its diagnostics and the places of its elements.'
        required: false
        schema:
          type: string
      - name: filter
        in: query
        description: '`Column:Value`. Narrows the template''s `Filter`.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: deck
        in: query
        description: Only this deck.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: edition
        in: query
        description: Only this one of the `Variants`.
        required: false
        schema:
          type: string
      - name: dpi
        in: query
        description: In place of the template's `OutputDPI`.
        required: false
        schema:
          type: number
          format: double
      - name: const
        in: query
        description: '`Name:Value`, in place of that constant.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: strict
        in: query
        description: Warnings count as errors.
        required: false
        schema:
          type: boolean
      requestBody:
        description: A template, files or a zipped folder
        content:
          application/json:
            schema:
              type: object
          application/zip:
            schema:
              $ref: '#/components/schemas/Binary'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FileParts'
        required: true
      responses:
        '200':
          description: The face
          content:
            image/png:
              schema:
                $ref: '#/components/schemas/Binary'
            application/json:
              schema:
                $ref: '#/components/schemas/PreviewDetails'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects:
    get:
      tags:
      - Projects
      summary: List projects
      operationId: list_projects
      responses:
        '200':
          description: All of them, by name
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectList'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}:
    get:
      tags:
      - Projects
      summary: Show a project
      operationId: show_project
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The project
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectView'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    put:
      tags:
      - Projects
      summary: Create a project, or replace its files
      description: Its templates and Frameworks are checked first. Its history, jobs, uids, snapshots and webhook stay.
      operationId: put_project
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      requestBody:
        description: A template, files or a zipped folder
        content:
          application/json:
            schema:
              type: object
          application/zip:
            schema:
              $ref: '#/components/schemas/Binary'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FileParts'
        required: true
      responses:
        '200':
          description: It existed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectView'
        '201':
          description: It is new
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectView'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    delete:
      tags:
      - Projects
      summary: Move a project to the trash
      description: Its jobs, webhook and published images stop at once. Campaigns keep what they play with.
      operationId: delete_project
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: purge
        in: query
        description: Removes it for good, and frees its disk now.
        required: false
        schema:
          type: boolean
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      responses:
        '204':
          description: It is in the trash, or gone
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    patch:
      tags:
      - Projects
      summary: Write and remove several files at once
      description: The result is checked as a whole, and then all changes are made or none.
      operationId: patch_project
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: remove
        in: query
        description: The path of a file to remove.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      requestBody:
        description: New and changed files
        content:
          multipart/form-data:
            schema:
              oneOf:
              - $ref: '#/components/schemas/FileParts'
              - type: 'null'
      responses:
        '200':
          description: The project
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectView'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/archive.zip:
    get:
      tags:
      - Projects
      summary: Download a project as a zip
      description: It holds the files, the uids as `ids.json`, and copies of the linked sheets.
      operationId: download_project
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: version
        in: query
        description: The id of a version, in place of the project as it is now.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: The zip
          content:
            application/zip:
              schema:
                $ref: '#/components/schemas/Binary'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/cells:
    post:
      tags:
      - Projects
      summary: Write one cell of a CSV or TSV file
      description: |-
        The rest of the file stays as it is, byte for byte. If others have changed the file, the text goes to the same card
        and column, wherever they are now. If they have changed or removed that very cell, the answer is 412 `EDIT_CLASH`,
        and its `clash` has `mine` and `theirs`.
      operationId: write_cell
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CellEdit'
        required: true
      responses:
        '200':
          description: The file
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CellWritten'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/check:
    post:
      tags:
      - Projects
      summary: Find every fault of a stored project
      operationId: check_project
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: outputs
        in: query
        description: What to make, such as `png,pdf`. `items.json` is always written.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: filter
        in: query
        description: '`Column:Value`. Narrows the template''s `Filter`.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: deck
        in: query
        description: Only this deck.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: edition
        in: query
        description: Only this one of the `Variants`.
        required: false
        schema:
          type: string
      - name: dpi
        in: query
        description: In place of the template's `OutputDPI`.
        required: false
        schema:
          type: number
          format: double
      - name: paper
        in: query
        description: In place of the template's paper, such as `Letter`.
        required: false
        schema:
          type: string
      - name: const
        in: query
        description: '`Name:Value`, in place of that constant.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: strict
        in: query
        description: Warnings count as errors.
        required: false
        schema:
          type: boolean
      - name: base_url
        in: query
        description: Where you will upload the images of a tabletop export.
        required: false
        schema:
          type: string
      requestBody:
        description: Unsaved files, which stand in for the stored ones in this request
        content:
          multipart/form-data:
            schema:
              oneOf:
              - $ref: '#/components/schemas/FileParts'
              - type: 'null'
      responses:
        '200':
          description: What a render would report
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verdict'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/copy:
    post:
      tags:
      - Projects
      summary: Copy a project
      description: The copy has the files and the uids, and a history of its own.
      operationId: copy_project
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewName'
        required: true
      responses:
        '201':
          description: The copy
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectView'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/files/{path}:
    get:
      tags:
      - Projects
      summary: Download a project's file
      operationId: download_file
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
      - name: version
        in: query
        description: The id of a version, in place of the project as it is now.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: The file, with its `ETag`
          content:
            '*/*': {}
        '206':
          description: The range
          content:
            '*/*': {}
        '304':
          description: Unchanged
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    put:
      tags:
      - Projects
      summary: Write a project's file
      description: It is stored unchecked, so that work can be saved half done.
      operationId: put_file
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          '*/*':
            schema:
              $ref: '#/components/schemas/Binary'
        required: true
      responses:
        '200':
          description: It existed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectFile'
        '201':
          description: It is new
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectFile'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    delete:
      tags:
      - Projects
      summary: Remove a project's file
      operationId: delete_file
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      responses:
        '204':
          description: It is gone
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/jobs:
    get:
      tags:
      - Projects
      summary: List a project's jobs
      operationId: list_project_jobs
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: status
        in: query
        description: Only jobs with this status.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 'How many: 50 unless given, and at most 1000.'
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: cursor
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A page of jobs
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobList'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/latest/{path}:
    get:
      tags:
      - Projects
      summary: Download an output of the latest render
      description: That is the newest successful render with no option that changes its outputs.
      operationId: download_latest
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The file
          content:
            '*/*': {}
        '206':
          description: The range
          content:
            '*/*': {}
        '304':
          description: Unchanged
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/preview:
    post:
      tags:
      - Projects
      summary: Draw one face of a stored project at once
      operationId: preview_project
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: item
        in: query
        description: An id, or a position from 1. The first item if left out.
        required: false
        schema:
          type: string
      - name: side
        in: query
        description: '`front` or `back`.'
        required: false
        schema:
          type: string
      - name: guides
        in: query
        description: Shows the bleed, and draws the trim and the safe zone.
        required: false
        schema:
          type: boolean
      - name: format
        in: query
        description: '`png`, or `json` for the image with its diagnostics and the places of its elements.'
        required: false
        schema:
          type: string
      - name: filter
        in: query
        description: '`Column:Value`. Narrows the template''s `Filter`.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: deck
        in: query
        description: Only this deck.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: edition
        in: query
        description: Only this one of the `Variants`.
        required: false
        schema:
          type: string
      - name: dpi
        in: query
        description: In place of the template's `OutputDPI`.
        required: false
        schema:
          type: number
          format: double
      - name: const
        in: query
        description: '`Name:Value`, in place of that constant.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: strict
        in: query
        description: Warnings count as errors.
        required: false
        schema:
          type: boolean
      - name: version
        in: query
        description: The id of a version, in place of the project as it is now.
        required: false
        schema:
          type: string
      - name: fresh
        in: query
        description: Asks the project's links again. Without it, they are as last read.
        required: false
        schema:
          type: boolean
      requestBody:
        description: Unsaved files, which stand in for the stored ones in this request
        content:
          multipart/form-data:
            schema:
              oneOf:
              - $ref: '#/components/schemas/FileParts'
              - type: 'null'
      responses:
        '200':
          description: The face
          content:
            image/png:
              schema:
                $ref: '#/components/schemas/Binary'
            application/json:
              schema:
                $ref: '#/components/schemas/PreviewDetails'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/published:
    delete:
      tags:
      - Projects
      summary: Withdraw a project's published images
      description: Their addresses stop working for good. A later render publishes under new ones.
      operationId: withdraw_published
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      responses:
        '204':
          description: They are withdrawn
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/rename:
    post:
      tags:
      - Projects
      summary: Rename a project
      description: It keeps its history, jobs, snapshots, campaigns and published images. Its webhook answers at the old address too.
      operationId: rename_project
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewName'
        required: true
      responses:
        '200':
          description: The project
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectView'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/render:
    post:
      tags:
      - Projects
      summary: Render a stored project
      description: Its jobs run one at a time, in order. A full render that succeeds becomes its `latest`.
      operationId: render_project
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: wait
        in: query
        description: Seconds to hold the answer until the job ends (200) or they run out (202).
        required: false
        schema:
          type: number
          format: double
      - name: outputs
        in: query
        description: What to make, such as `png,pdf`. `items.json` is always written.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: filter
        in: query
        description: '`Column:Value`. Narrows the template''s `Filter`.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: deck
        in: query
        description: Only this deck.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: edition
        in: query
        description: Only this one of the `Variants`.
        required: false
        schema:
          type: string
      - name: dpi
        in: query
        description: In place of the template's `OutputDPI`.
        required: false
        schema:
          type: number
          format: double
      - name: paper
        in: query
        description: In place of the template's paper, such as `Letter`.
        required: false
        schema:
          type: string
      - name: const
        in: query
        description: '`Name:Value`, in place of that constant.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: strict
        in: query
        description: Warnings count as errors.
        required: false
        schema:
          type: boolean
      - name: base_url
        in: query
        description: Where you will upload the images of a tabletop export.
        required: false
        schema:
          type: string
      - name: snapshot
        in: query
        description: A name for this render of a stored project, under which it is kept.
        required: false
        schema:
          type: string
      - name: changed_since
        in: query
        description: A snapshot or a job. The PDF holds only what the owner of that deck lacks.
        required: false
        schema:
          type: string
      - name: callback
        in: query
        description: A URL that gets a signed POST of the job when it ends.
        required: false
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: A repeat gets the first job.
        required: false
        schema:
          type:
          - string
          - 'null'
      responses:
        '200':
          description: It ended within `wait`
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: The job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/rows:
    get:
      tags:
      - Projects
      summary: List a sheet's cells
      description: They are read as a render reads them, even when the rows have faults.
      operationId: list_rows
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: deck
        in: query
        description: The deck whose sheet is wanted. The first if left out.
        required: false
        schema:
          type: string
      - name: file
        in: query
        description: 'In place of `deck`: any sheet, by the `file` that a diagnostic gives.'
        required: false
        schema:
          type: string
      - name: tab
        in: query
        description: The tab of that `file`.
        required: false
        schema:
          type: string
      - name: offset
        in: query
        description: How many rows to skip.
        required: false
        schema:
          type: integer
          minimum: 0
      - name: cell
        in: query
        description: 'In place of `offset`: the page that holds this address, such as `D7`.'
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 100 by default, and at most 1000.
        required: false
        schema:
          type: integer
          minimum: 0
      - name: fresh
        in: query
        description: Asks a linked sheet again. Without it, its cells are those last read.
        required: false
        schema:
          type: boolean
      responses:
        '200':
          description: A page of rows
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RowPage'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/snapshots/{snapshot}:
    put:
      tags:
      - Projects
      summary: Keep a finished render as a snapshot
      description: A snapshot of that name stays as `NAME~1`. A filtered render updates only its own cards.
      operationId: put_snapshot
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: snapshot
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SnapshotOf'
        required: true
      responses:
        '204':
          description: It is kept
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    delete:
      tags:
      - Projects
      summary: Remove a snapshot
      description: Its job then expires like any other.
      operationId: delete_snapshot
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: snapshot
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      responses:
        '204':
          description: It is gone
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/uids:
    get:
      tags:
      - Projects
      summary: Download a project's uids
      description: Those that its renders have given, with those in the `ids.json` among its files.
      operationId: download_uids
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: An `ids.json`
          content:
            application/json:
              schema:
                type: object
        '204':
          description: It has none yet
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/versions:
    get:
      tags:
      - Projects
      summary: List a project's versions
      operationId: list_versions
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: limit
        in: query
        description: 'How many: 50 unless given, and at most 1000.'
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: before
        in: query
        description: 'Only versions before this one: give the `next` of a page.'
        required: false
        schema:
          type: string
      - name: cursor
        in: query
        description: The same, by the name that other lists use.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A page of versions
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VersionList'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/versions/{id}:
    patch:
      tags:
      - Projects
      summary: Label a version
      description: A version with a label is kept for ever.
      operationId: label_version
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VersionLabel'
        required: true
      responses:
        '200':
          description: The version
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Version'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/versions/{id}/restore:
    post:
      tags:
      - Projects
      summary: Bring back a version's files
      description: That makes a new version, so it can be undone in turn. A linked sheet is not written to.
      operationId: restore_version
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: path
        in: query
        description: Only this file.
        required: false
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      responses:
        '200':
          description: The project
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectView'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /projects/{name}/webhook:
    get:
      tags:
      - Webhooks
      summary: Show the webhook
      operationId: show_webhook
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The webhook
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    put:
      tags:
      - Webhooks
      summary: Create the webhook, or replace its secret
      operationId: rotate_webhook
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      responses:
        '200':
          description: The webhook
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
    delete:
      tags:
      - Webhooks
      summary: Turn the webhook off
      operationId: delete_webhook
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      responses:
        '204':
          description: Its secret is gone
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /published/{file}:
    get:
      tags:
      - Projects
      summary: Download a published image
      description: Tabletop exports point here. The address cannot be guessed, needs no key, and never shows another image.
      operationId: download_published
      parameters:
      - name: file
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The image
          content:
            image/*:
              schema:
                $ref: '#/components/schemas/Binary'
        '206':
          description: The range
          content:
            image/*:
              schema:
                $ref: '#/components/schemas/Binary'
        '304':
          description: Unchanged
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
  /render:
    post:
      tags:
      - Rendering
      summary: Render a project
      description: The templates are checked at once. When the answer comes, the job is on disk.
      operationId: render_upload
      parameters:
      - name: wait
        in: query
        description: Seconds to hold the answer until the job ends (200) or they run out (202).
        required: false
        schema:
          type: number
          format: double
      - name: outputs
        in: query
        description: What to make, such as `png,pdf`. `items.json` is always written.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: filter
        in: query
        description: '`Column:Value`. Narrows the template''s `Filter`.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: deck
        in: query
        description: Only this deck.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: edition
        in: query
        description: Only this one of the `Variants`.
        required: false
        schema:
          type: string
      - name: dpi
        in: query
        description: In place of the template's `OutputDPI`.
        required: false
        schema:
          type: number
          format: double
      - name: paper
        in: query
        description: In place of the template's paper, such as `Letter`.
        required: false
        schema:
          type: string
      - name: const
        in: query
        description: '`Name:Value`, in place of that constant.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: strict
        in: query
        description: Warnings count as errors.
        required: false
        schema:
          type: boolean
      - name: base_url
        in: query
        description: Where you will upload the images of a tabletop export.
        required: false
        schema:
          type: string
      - name: snapshot
        in: query
        description: A name for this render of a stored project, under which it is kept.
        required: false
        schema:
          type: string
      - name: changed_since
        in: query
        description: A snapshot or a job. The PDF holds only what the owner of that deck lacks.
        required: false
        schema:
          type: string
      - name: callback
        in: query
        description: A URL that gets a signed POST of the job when it ends.
        required: false
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: A repeat gets the first job.
        required: false
        schema:
          type:
          - string
          - 'null'
      requestBody:
        description: A template, files or a zipped folder
        content:
          application/json:
            schema:
              type: object
          application/zip:
            schema:
              $ref: '#/components/schemas/Binary'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FileParts'
        required: true
      responses:
        '200':
          description: It ended within `wait`
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: The job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /roll:
    post:
      tags:
      - Play
      summary: Roll dice
      operationId: roll_dice
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Dice'
        required: true
      responses:
        '200':
          description: The throw
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Throw'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /schema/deck.json:
    get:
      tags:
      - Server
      summary: The JSON Schema of a template, for editors
      operationId: show_deck_schema
      responses:
        '200':
          description: The schema
          content:
            application/json:
              schema:
                type: object
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /schema/items.json:
    get:
      tags:
      - Server
      summary: The JSON Schema of `items.json`
      operationId: show_items_schema
      responses:
        '200':
          description: The schema
          content:
            application/json:
              schema:
                type: object
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /session:
    post:
      tags:
      - Server
      summary: Trade the API key for a cookie
      description: Send the key as the bearer token. For 14 days the cookie then stands for it, on this server's own pages.
      operationId: open_session
      responses:
        '204':
          description: The cookie is set, unless the server has no key
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    delete:
      tags:
      - Server
      summary: Sign out
      description: The cookie stops working, wherever a copy of it is, and the event streams that it opened end.
      operationId: close_session
      responses:
        '204':
          description: The session is over, and the cookie is cleared
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
  /trash:
    get:
      tags:
      - Projects
      summary: List deleted projects
      operationId: list_trash
      responses:
        '200':
          description: Those that can still be restored
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Trash'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /trash/{id}:
    delete:
      tags:
      - Projects
      summary: Remove a deleted project for good
      operationId: purge_project
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      responses:
        '204':
          description: It is gone, and its disk is free
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
  /trash/{id}/restore:
    post:
      tags:
      - Projects
      summary: Bring back a deleted project
      operationId: restore_project
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: If-Match
        in: header
        description: The `hash` that the project must still have, or for one file that file's. Else 412.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such thing yet, or a `hash` that it must not have. Else 412.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              oneOf:
              - $ref: '#/components/schemas/RestoreAs'
              - type: 'null'
      responses:
        '200':
          description: The project
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProjectView'
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
      - session: []
components:
  schemas:
    AcceptedItems:
      type: object
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Item'
    Accepts:
      oneOf:
      - type: string
      - type: array
        items:
          type: string
      - $ref: '#/components/schemas/AcceptsCriteria'
      description: 'What an area of the table takes: a type, a list of types, or criteria.'
    AcceptsCriteria:
      type: object
      description: An empty list restricts nothing.
      properties:
        types:
          type: array
          items:
            type: string
          description: Any of these. `chip` is a `token`, and `d6` a `die`.
          default: []
        roles:
          type: array
          items:
            type: string
          description: Any of these.
          default: []
        tags:
          type: array
          items:
            type: string
          description: All of these.
          default: []
        properties:
          type: object
          description: 'All of these, compared strictly: 13 is not "13".'
      additionalProperties: false
    AcceptsQuestion:
      type: object
      properties:
        accepts:
          $ref: '#/components/schemas/Accepts'
          description: Left out, it restricts nothing.
      additionalProperties: false
    ActionArguments:
      type: object
      properties:
        inputs:
          type: object
          description: 'By input: a typed value, or the id of a target.'
          default: {}
          additionalProperties:
            $ref: '#/components/schemas/AttributeValue'
          propertyNames:
            type: string
        rolls:
          type: object
          description: 'By input: the id of a server roll.'
          default: {}
          additionalProperties:
            type: string
          propertyNames:
            type: string
      additionalProperties: false
    ActionInput:
      type: object
      required:
      - name
      - type
      properties:
        name:
          type: string
        type:
          $ref: '#/components/schemas/InputKind'
        roll:
          type:
          - string
          - 'null'
          description: What the server throws for it. The dialog shows a Roll button instead of a field.
        max_rolls:
          type:
          - integer
          - 'null'
          format: int32
          minimum: 0
        targets:
          oneOf:
          - $ref: '#/components/schemas/Targets'
          - type: 'null'
        framework:
          type:
          - string
          - 'null'
          description: The Framework that a target must have.
    Area:
      type: object
      required:
      - id
      - name
      - role
      - count
      - pieces
      properties:
        id:
          type: string
        name:
          type: string
        role:
          type: string
        owner:
          type:
          - string
          - 'null'
        accepts:
          oneOf:
          - $ref: '#/components/schemas/Accepts'
          - type: 'null'
        count:
          type: integer
          minimum: 0
        pieces:
          type: array
          items:
            $ref: '#/components/schemas/Piece'
          description: From the bottom to the top. Empty for a deck, and for somebody else's hand.
        back:
          type:
          - string
          - 'null'
          description: The URL of the back that all its pieces have, if that tells nothing about them.
    AreaList:
      type: object
      required:
      - areas
      properties:
        areas:
          type: array
          items:
            $ref: '#/components/schemas/Area'
    AttributeChange:
      type: object
      required:
      - element
      - attribute
      - after
      properties:
        element:
          type: string
        attribute:
          type: string
        before:
          oneOf:
          - $ref: '#/components/schemas/AttributeValue'
            description: Null for an attribute that an update added.
          - type: 'null'
        after:
          $ref: '#/components/schemas/AttributeValue'
    AttributeValue:
      oneOf:
      - type: boolean
      - type: integer
        format: int64
      - type: number
        format: double
      - type: string
    Audience:
      type: string
      description: 'Who sees a roll or an action: the member who made it, they and the GMs, or everyone.'
      enum:
      - self
      - gms
      - everyone
    Binary:
      type: string
      format: binary
      description: A file's bytes.
    CallbackState:
      type: object
      required:
      - status
      - attempts
      properties:
        status:
          $ref: '#/components/schemas/CallbackStatus'
        attempts:
          type: integer
          format: int32
          minimum: 0
        error:
          type:
          - string
          - 'null'
          description: Why the last attempt failed.
    CallbackStatus:
      type: string
      enum:
      - pending
      - delivered
      - failed
    CampaignDetail:
      allOf:
      - $ref: '#/components/schemas/CampaignSummary'
      - type: object
        required:
        - frameworks
        properties:
          frameworks:
            type: array
            items:
              type: string
            description: The ids of the Frameworks that its elements can have.
    CampaignList:
      type: object
      required:
      - campaigns
      properties:
        campaigns:
          type: array
          items:
            $ref: '#/components/schemas/CampaignSummary'
    CampaignSummary:
      type: object
      required:
      - id
      - project
      - created_at
      - version
      properties:
        id:
          type: string
        project:
          type: string
        created_at:
          $ref: '#/components/schemas/Time'
        version:
          type: string
          description: The hash of the project's files that it plays by.
        job:
          type:
          - string
          - 'null'
          description: The render that its items come from.
    Cause:
      type: string
      description: What started a job.
      enum:
      - request
      - hook
      - poll
      - refresh
    CellChange:
      type: object
      required:
      - column
      - cell
      - before
      - after
      properties:
        column:
          type: string
          description: The header, or the path that a balance table sets.
        file:
          type:
          - string
          - 'null'
        cell:
          type: string
          description: Where it is now, or where it was if it is blank now.
        before:
          type: string
        after:
          type: string
    CellEdit:
      type: object
      required:
      - file
      - hash
      - cell
      - text
      properties:
        file:
          type: string
        hash:
          type: string
          description: The `hash` that came with the rows. `cell` is an address in that state of the file.
        cell:
          type: string
          description: An address such as `D7`, in a row that the file has or in the one after its last.
        text:
          type: string
        checked:
          type: boolean
          description: Refuses a text that would fail the render, with the error that it would give.
      additionalProperties: false
    CellWritten:
      allOf:
      - $ref: '#/components/schemas/ProjectFile'
      - type: object
        required:
        - cell
        - next_hash
        properties:
          cell:
            type: string
            description: Where the cell is now.
          next_hash:
            type: string
            description: For the next write with the addresses that you have read. It is `hash`, unless others have changed the file.
    Chance:
      type: object
      required:
      - total
      - probability
      - at_least
      properties:
        total:
          type: integer
          format: int64
        probability:
          type: number
          format: double
        at_least:
          type: number
          format: double
          description: The probability of this total or a higher one.
    Change:
      type: object
      required:
      - id
      - deck
      - name
      properties:
        uid:
          type:
          - string
          - 'null'
        id:
          type: string
        deck:
          type: string
        name:
          type: string
        cells:
          type: array
          items:
            $ref: '#/components/schemas/CellChange'
          description: The cells that differ, in its row and in balance tables.
        fields:
          type: array
          items:
            type: string
          description: The keys of its entry in `items.json` that differ. Its position and its files' names do not count.
    ChangeKind:
      type: string
      enum:
      - added
      - changed
      - removed
    ChangedFile:
      type: object
      required:
      - path
      - change
      properties:
        path:
          type: string
        change:
          $ref: '#/components/schemas/ChangeKind'
    Changes:
      type: object
      required:
      - added
      - changed
      - removed
      properties:
        added:
          type: array
          items:
            $ref: '#/components/schemas/Change'
        changed:
          type: array
          items:
            $ref: '#/components/schemas/Change'
        removed:
          type: array
          items:
            $ref: '#/components/schemas/Change'
    Deed:
      oneOf:
      - type: object
        required:
        - element
        - action
        - inputs
        - rolls
        - kind
        properties:
          element:
            type: string
          action:
            type: string
          inputs:
            type: object
            additionalProperties:
              $ref: '#/components/schemas/AttributeValue'
            propertyNames:
              type: string
          rolls:
            type: object
            description: The rolls that it spent, by input.
            additionalProperties:
              type: string
            propertyNames:
              type: string
          kind:
            type: string
            enum:
            - action
      - type: object
        required:
        - undoes
        - kind
        properties:
          undoes:
            type: integer
            format: int64
          kind:
            type: string
            enum:
            - undo
      - type: object
        description: The campaign moved to a newer version of its project.
        required:
        - kind
        properties:
          kind:
            type: string
            enum:
            - update
    Destination:
      type: object
      required:
      - to
      properties:
        to:
          type: string
          description: An area's id.
        face_up:
          type:
          - boolean
          - 'null'
          description: By default the piece lies as it did.
      additionalProperties: false
    Diagnostic:
      allOf:
      - $ref: '#/components/schemas/Place'
      - type: object
        required:
        - severity
        - code
        - message
        properties:
          severity:
            $ref: '#/components/schemas/Severity'
          code:
            type: string
            description: A stable name for the kind of fault, such as `TEXT_OVERFLOW`.
          message:
            type: string
          hint:
            type:
            - string
            - 'null'
            description: How to mend it.
          count:
            type:
            - integer
            - 'null'
            format: int32
            description: How often this cause occurred, when more than once. The place is that of the first.
            minimum: 0
    Dice:
      type: object
      required:
      - formula
      properties:
        formula:
          type: string
          description: Dice notation, such as `4d6kh3+2`.
      additionalProperties: false
    Die:
      type: object
      required:
      - sides
      - value
      - kept
      properties:
        sides:
          type: integer
          format: int64
          description: A Fate die has 3, with the values -1, 0 and 1.
        value:
          type: integer
          format: int64
        kept:
          type: boolean
          description: False if it was dropped or rerolled.
    Draw:
      type: object
      required:
      - to
      properties:
        to:
          type: string
          description: An area's id.
        count:
          type:
          - integer
          - 'null'
          description: 1 by default.
          minimum: 0
        face_up:
          type:
          - boolean
          - 'null'
          description: By default a piece lies as it did, but one from a deck is turned up.
      additionalProperties: false
    Element:
      type: object
      required:
      - id
      - framework
      - owner
      - attributes
      - frames
      properties:
        id:
          type: string
        framework:
          type: string
        owner:
          type: string
        parent:
          type:
          - string
          - 'null'
        item:
          type:
          - string
          - 'null'
          description: The id of the item that it was made from.
        attributes:
          type: object
          description: With the derived values.
          additionalProperties:
            $ref: '#/components/schemas/AttributeValue'
          propertyNames:
            type: string
        frames:
          type: array
          items:
            type: string
          description: The names of its Frames.
    ElementList:
      type: object
      required:
      - elements
      properties:
        elements:
          type: array
          items:
            $ref: '#/components/schemas/Element'
    Entries_LedgerEntry:
      type: object
      required:
      - entries
      properties:
        entries:
          type: array
          items:
            allOf:
            - $ref: '#/components/schemas/Deed'
            - type: object
              required:
              - id
              - at
              - member
              - audience
              - changes
              properties:
                id:
                  type: integer
                  format: int64
                at:
                  type: string
                  format: date-time
                member:
                  type: string
                  description: The id of the member who did it.
                audience:
                  $ref: '#/components/schemas/Audience'
                changes:
                  type: array
                  items:
                    $ref: '#/components/schemas/AttributeChange'
                previous:
                  type:
                  - integer
                  - 'null'
                  format: int64
                  description: The newest earlier action that can still be undone.
        next:
          type:
          - integer
          - 'null'
          format: int64
          description: Null on the last page.
    Entries_LogEntry:
      type: object
      required:
      - entries
      properties:
        entries:
          type: array
          items:
            allOf:
            - $ref: '#/components/schemas/Happening'
            - type: object
              required:
              - id
              - at
              - member
              - audience
              - text
              properties:
                id:
                  type: integer
                  format: int64
                at:
                  type: string
                  format: date-time
                member:
                  type: string
                  description: The id of the member who did it.
                audience:
                  $ref: '#/components/schemas/Audience'
                text:
                  type: string
                  description: Plain text.
        next:
          type:
          - integer
          - 'null'
          format: int64
          description: Null on the last page.
    FileParts:
      type: object
      description: Each part is a file, at the path in its `filename`.
      properties:
        template:
          oneOf:
          - $ref: '#/components/schemas/Binary'
            description: A deck's template, whatever its file is called.
          - type: 'null'
        file:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Binary'
    FrameBoxStyle:
      type: object
      properties:
        background:
          oneOf:
          - $ref: '#/components/schemas/FrameColor'
          - type: 'null'
        color:
          oneOf:
          - $ref: '#/components/schemas/FrameColor'
            description: Of the text inside it.
          - type: 'null'
        borderRadius:
          type:
          - number
          - 'null'
          format: double
    FrameColor:
      type: string
      description: A CSS colour. In a Frame that was read it is in hex, so a page can put it into a style.
    FrameDirection:
      type: string
      enum:
      - column
      - row
    FrameFontStyle:
      type: string
      enum:
      - normal
      - italic
    FrameFontWeight:
      oneOf:
      - type: integer
        format: int32
        minimum: 0
      - $ref: '#/components/schemas/FrameNamedWeight'
    FrameLayout:
      type: object
      description: Lengths are CSS pixels.
      properties:
        direction:
          $ref: '#/components/schemas/FrameDirection'
          default: column
        gap:
          type:
          - number
          - 'null'
          format: double
          default: null
        padding:
          type:
          - number
          - 'null'
          format: double
          default: null
    FrameMetadata:
      type: object
      description: What a Frame says of itself. A client gets it as it was written.
      properties:
        name:
          type:
          - string
          - 'null'
        bindingMode:
          type:
          - string
          - 'null'
        frameworkRef:
          type:
          - string
          - 'null'
        context:
          type:
          - string
          - 'null'
        template:
          type:
          - string
          - 'null'
    FrameNamedWeight:
      type: string
      enum:
      - normal
      - bold
    FrameNode:
      oneOf:
      - type: object
        required:
        - layout
        - style
        - children
        - kind
        properties:
          layout:
            $ref: '#/components/schemas/FrameLayout'
          style:
            $ref: '#/components/schemas/FrameBoxStyle'
          children:
            type: array
            items:
              $ref: '#/components/schemas/FrameNode'
          kind:
            type: string
            enum:
            - container
      - type: object
        required:
        - text
        - parts
        - style
        - kind
        properties:
          text:
            type: string
            description: The parts as one plain text.
          parts:
            type: array
            items:
              $ref: '#/components/schemas/FrameTextPart'
          style:
            $ref: '#/components/schemas/FrameTextStyle'
          kind:
            type: string
            enum:
            - text
      - type: object
        required:
        - label
        - actionRef
        - action
        - inputs
        - style
        - kind
        properties:
          label:
            type: string
          actionRef:
            type: string
          action:
            type: string
            description: The id of the action to post to.
          inputs:
            type: array
            items:
              $ref: '#/components/schemas/ActionInput'
            description: What the button's dialog asks for.
          style:
            $ref: '#/components/schemas/FrameBoxStyle'
          kind:
            type: string
            enum:
            - button
    FrameTextAlign:
      type: string
      enum:
      - left
      - center
      - right
    FrameTextPart:
      oneOf:
      - type: object
        description: Plain text, never markup.
        required:
        - text
        - kind
        properties:
          text:
            type: string
          kind:
            type: string
            enum:
            - text
      - type: object
        description: A badge. Its formula can be posted to the campaign's rolls.
        required:
        - formula
        - kind
        properties:
          formula:
            type: string
          kind:
            type: string
            enum:
            - dice
    FrameTextStyle:
      type: object
      properties:
        fontSize:
          type:
          - number
          - 'null'
          format: double
        fontWeight:
          oneOf:
          - $ref: '#/components/schemas/FrameFontWeight'
          - type: 'null'
        fontStyle:
          oneOf:
          - $ref: '#/components/schemas/FrameFontStyle'
          - type: 'null'
        textAlign:
          oneOf:
          - $ref: '#/components/schemas/FrameTextAlign'
          - type: 'null'
        color:
          oneOf:
          - $ref: '#/components/schemas/FrameColor'
          - type: 'null'
    FrameView:
      type: object
      required:
      - metadata
      - layout
      properties:
        metadata:
          $ref: '#/components/schemas/FrameMetadata'
        layout:
          $ref: '#/components/schemas/FrameNode'
    Happening:
      oneOf:
      - allOf:
        - $ref: '#/components/schemas/Throw'
          description: A badge roll.
        - type: object
          required:
          - kind
          properties:
            kind:
              type: string
              enum:
              - roll
        description: A badge roll.
      - allOf:
        - $ref: '#/components/schemas/Throw'
        - type: object
          required:
          - element
          - action
          - input
          properties:
            element:
              type: string
            action:
              type: string
            input:
              type: string
        - type: object
          required:
          - kind
          properties:
            kind:
              type: string
              enum:
              - server_roll
      - type: object
        description: An action's log line.
        required:
        - element
        - action
        - kind
        properties:
          element:
            type: string
          action:
            type: string
          kind:
            type: string
            enum:
            - action
      - type: object
        description: Something done to the pieces or to the campaign.
        required:
        - kind
        properties:
          kind:
            type: string
            enum:
            - table
    Health:
      type: object
      required:
      - status
      - version
      properties:
        status:
          type: string
          description: Always `ok`.
        version:
          type: string
    HookCall:
      type: object
      required:
      - id
      - job
      - at
      properties:
        id:
          type: string
          description: Its `webhook-id`.
        job:
          type: string
          description: The job that it started or joined.
        at:
          $ref: '#/components/schemas/Time'
    InputKind:
      type: string
      enum:
      - string
      - number
      - boolean
      - element
    Invitation:
      allOf:
      - $ref: '#/components/schemas/Member'
      - type: object
        required:
        - token
        properties:
          token:
            type: string
            description: The member's bearer token. It cannot be read again.
    Item:
      type: object
      description: 'An item: one row, or one variant of a row.'
      required:
      - id
      - address
      - deck
      - name
      - label
      - type
      - roles
      - tags
      - properties
      - gameData
      - sizeMM
      - copies
      - source
      properties:
        id:
          type: string
          description: Its `$id`, its `Key`, or its position. Unique in its deck.
        uid:
          type:
          - string
          - 'null'
          description: Survives editing, renaming and reordering. Null in a one-off render of an item with no `$id` or `Key`.
        address:
          type: string
          description: A readable name for game code to aim at. Unique in its deck.
        deck:
          type: string
        group:
          type:
          - string
          - 'null'
        name:
          type: string
        label:
          type: string
          description: The same as `name`.
        type:
          type: string
          description: What it physically is, such as card, tile or token.
        roles:
          type: array
          items:
            type: string
          description: What it does in the game.
        tags:
          type: array
          items:
            type: string
          description: Those of the project, its deck, its group and its row, in that order.
        properties:
          type: object
          description: Its `$` columns and declared fields, defaults included.
        gameData:
          type: object
          description: The declared fields that differ from their defaults.
        components:
          type:
          - object
          - 'null'
          description: The components of its prefab.
        children:
          type:
          - object
          - 'null'
          description: The objects inside its prefab.
        front:
          type:
          - string
          - 'null'
          description: The path of its PNG. Null when no PNGs were asked for.
        back:
          type:
          - string
          - 'null'
          description: Null too when it has no back.
        sizeMM:
          type: array
          items:
            type: number
            format: double
          description: Width and height.
        copies:
          type: integer
          format: int32
          description: How many of it the game has.
          minimum: 0
        source:
          $ref: '#/components/schemas/ItemSource'
      additionalProperties: false
    ItemPage:
      type: object
      required:
      - items
      - total
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Item'
        total:
          type: integer
          description: How many match, on all pages.
          minimum: 0
    ItemSource:
      type: object
      description: Where in the sheet an item comes from. All count from 1.
      required:
      - dataset
      - row
      - variant
      properties:
        dataset:
          type: integer
          minimum: 0
        row:
          type: integer
          description: Among the dataset's data rows.
          minimum: 0
        variant:
          type: integer
          format: int64
          minimum: 0
    Job:
      type: object
      required:
      - id
      - status
      - cause
      - progress
      - stats
      - diagnostics
      - created_at
      properties:
        id:
          type: string
        status:
          $ref: '#/components/schemas/Status'
        project:
          type:
          - string
          - 'null'
          description: The stored project that it renders.
        cause:
          $ref: '#/components/schemas/Cause'
        progress:
          $ref: '#/components/schemas/Progress'
        stats:
          $ref: '#/components/schemas/Stats'
        diagnostics:
          type: array
          items:
            $ref: '#/components/schemas/Diagnostic'
        files:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/JobFile'
          description: Empty until it has succeeded. Lists of jobs leave it out.
        created_at:
          $ref: '#/components/schemas/Time'
        started_at:
          oneOf:
          - $ref: '#/components/schemas/Time'
          - type: 'null'
        finished_at:
          oneOf:
          - $ref: '#/components/schemas/Time'
          - type: 'null'
        callback:
          oneOf:
          - $ref: '#/components/schemas/CallbackState'
          - type: 'null'
    JobFile:
      type: object
      required:
      - path
      - url
      - bytes
      properties:
        path:
          type: string
        url:
          type: string
        bytes:
          type: integer
          format: int64
          minimum: 0
    JobList:
      type: object
      required:
      - jobs
      properties:
        jobs:
          type: array
          items:
            $ref: '#/components/schemas/Job'
          description: Newest first.
        next:
          type:
          - string
          - 'null'
          description: The `cursor` of the next page, if there is one.
    LedgerEntry:
      allOf:
      - $ref: '#/components/schemas/Deed'
      - type: object
        required:
        - id
        - at
        - member
        - audience
        - changes
        properties:
          id:
            type: integer
            format: int64
          at:
            type: string
            format: date-time
          member:
            type: string
            description: The id of the member who did it.
          audience:
            $ref: '#/components/schemas/Audience'
          changes:
            type: array
            items:
              $ref: '#/components/schemas/AttributeChange'
          previous:
            type:
            - integer
            - 'null'
            format: int64
            description: The newest earlier action that can still be undone.
    LogEntry:
      allOf:
      - $ref: '#/components/schemas/Happening'
      - type: object
        required:
        - id
        - at
        - member
        - audience
        - text
        properties:
          id:
            type: integer
            format: int64
          at:
            type: string
            format: date-time
          member:
            type: string
            description: The id of the member who did it.
          audience:
            $ref: '#/components/schemas/Audience'
          text:
            type: string
            description: Plain text.
    Match:
      type: object
      required:
      - kind
      - address
      - deck
      - name
      - text
      properties:
        kind:
          $ref: '#/components/schemas/MatchKind'
        uid:
          type:
          - string
          - 'null'
        id:
          type:
          - string
          - 'null'
        address:
          type: string
        deck:
          type: string
        group:
          type:
          - string
          - 'null'
        file:
          type:
          - string
          - 'null'
          description: An item's sheet, or the template of a deck or group.
        tab:
          type:
          - string
          - 'null'
        row:
          type:
          - integer
          - 'null'
          format: int32
          description: As the spreadsheet numbers it.
          minimum: 0
        name:
          type: string
        text:
          type: string
          description: The words in an item's row.
    MatchKind:
      type: string
      enum:
      - item
      - deck
      - group
    Matches:
      type: object
      required:
      - matches
      properties:
        matches:
          type: array
          items:
            $ref: '#/components/schemas/Match'
    Me:
      allOf:
      - $ref: '#/components/schemas/Member'
      - type: object
        required:
        - rolls
        properties:
          rolls:
            type: array
            items:
              $ref: '#/components/schemas/OpenRoll'
            description: The server rolls that they can still spend.
    Member:
      type: object
      required:
      - id
      - name
      - role
      - roll_audience
      properties:
        id:
          type: string
        name:
          type: string
        role:
          $ref: '#/components/schemas/MemberRole'
        roll_audience:
          $ref: '#/components/schemas/Audience'
    MemberChange:
      type: object
      properties:
        name:
          type:
          - string
          - 'null'
        roll_audience:
          oneOf:
          - $ref: '#/components/schemas/Audience'
          - type: 'null'
      additionalProperties: false
    MemberRole:
      type: string
      enum:
      - player
      - gm
    Moved:
      type: object
      required:
      - count
      - pieces
      properties:
        count:
          type: integer
          minimum: 0
        pieces:
          type: array
          items:
            $ref: '#/components/schemas/Piece'
          description: 'As the caller sees them now: none, if they went into a deck or somebody else''s hand.'
    NewArea:
      type: object
      required:
      - name
      properties:
        name:
          type: string
        role:
          type:
          - string
          - 'null'
          description: A `deck` shows no faces, and a `hand` only to its owner. An area of any other role is open. `table` by default.
        owner:
          type:
          - string
          - 'null'
          description: A member's id. Only they and the GMs may take pieces out. A hand is the caller's by default.
        accepts:
          oneOf:
          - $ref: '#/components/schemas/Accepts'
          - type: 'null'
        fill:
          oneOf:
          - $ref: '#/components/schemas/Accepts'
            description: Every copy of the items that this accepts starts here.
          - type: 'null'
      additionalProperties: false
    NewCampaign:
      type: object
      required:
      - project
      properties:
        project:
          type: string
          description: A stored project's name.
      additionalProperties: false
    NewElement:
      type: object
      required:
      - framework
      properties:
        framework:
          type: string
        attributes:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/AttributeValue'
          propertyNames:
            type: string
        owner:
          type:
          - string
          - 'null'
          description: A member's id. The parent's owner by default, else the caller.
        item:
          type:
          - string
          - 'null'
          description: The uid, id or address of a rendered item, whose name and properties fill the attributes that are not given.
        parent:
          type:
          - string
          - 'null'
          description: An element whose Framework lists this one among its children.
      additionalProperties: false
    NewMember:
      type: object
      required:
      - name
      properties:
        name:
          type: string
        role:
          $ref: '#/components/schemas/MemberRole'
        roll_audience:
          $ref: '#/components/schemas/Audience'
          description: Who sees their rolls, unless an action names recipients.
      additionalProperties: false
    NewName:
      type: object
      required:
      - name
      properties:
        name:
          type: string
          description: One that no project has, or else 409.
      additionalProperties: false
    Odds:
      type: object
      required:
      - formula
      - exact
      - mean
      - distribution
      properties:
        formula:
          type: string
        exact:
          type: boolean
          description: False if the odds are estimated from `samples` throws.
        samples:
          type:
          - integer
          - 'null'
          format: int32
          minimum: 0
        mean:
          type: number
          format: double
        distribution:
          type: array
          items:
            $ref: '#/components/schemas/Chance'
          description: From the lowest total to the highest.
    OpenRoll:
      allOf:
      - $ref: '#/components/schemas/RollSlot'
      - type: object
        required:
        - id
        - state
        - total
        - audience
        - attempt
        - expires_at
        properties:
          id:
            type: string
          state:
            $ref: '#/components/schemas/RollState'
          total:
            type: integer
            format: int64
          audience:
            $ref: '#/components/schemas/Audience'
          attempt:
            type: integer
            format: int32
            description: 'From 1: how many rolls in a row there have been for this use.'
            minimum: 0
          expires_at:
            type: string
            format: date-time
    Piece:
      type: object
      required:
      - id
      - face_up
      properties:
        id:
          type: string
        face_up:
          type: boolean
        item:
          type:
          - string
          - 'null'
          description: The id of its item. Null, like `name` and `front`, while the face is hidden.
        name:
          type:
          - string
          - 'null'
        front:
          type:
          - string
          - 'null'
          description: The URL of an image, which needs the member's token.
        back:
          type:
          - string
          - 'null'
    Place:
      type: object
      properties:
        file:
          type:
          - string
          - 'null'
          description: The sheet when there is a `cell`, else the file that holds the fault.
        tab:
          type:
          - string
          - 'null'
          description: The workbook's tab.
        cell:
          type:
          - string
          - 'null'
          description: As a spreadsheet names it, such as `D7`.
        pointer:
          type:
          - string
          - 'null'
          description: A JSON pointer into `template` if that is given, else into `file`.
        template:
          type:
          - string
          - 'null'
          description: The file that `pointer` points into, when `file` is a sheet.
        line:
          type:
          - integer
          - 'null'
          format: int32
          description: From 1, for a fault in a file's syntax.
          minimum: 0
        column:
          type:
          - integer
          - 'null'
          format: int32
          minimum: 0
        item:
          type:
          - string
          - 'null'
          description: The id of the item that was being made.
    PlacedElement:
      type: object
      description: Where an element of the template ended up on a face.
      required:
      - file
      - pointer
      - type
      - box
      - cells
      properties:
        file:
          type: string
        pointer:
          type: string
        type:
          type: string
        box:
          type: array
          items:
            type: number
            format: double
          description: 'In mm from the face''s top left corner, before rotation: x, y, width and height.'
        cells:
          type: array
          items:
            type: string
          description: The addresses of the cells that it shows.
        font_size:
          type:
          - number
          - 'null'
          format: double
          description: In points, after shrinking.
    PlayerList:
      type: object
      required:
      - players
      properties:
        players:
          type: array
          items:
            $ref: '#/components/schemas/Member'
    PreviewDetails:
      type: object
      required:
      - image
      - deck
      - item
      - area
      - elements
      - diagnostics
      properties:
        image:
          type: string
          description: The PNG, as a `data:` URL.
        deck:
          type: string
        item:
          type: string
        area:
          type: array
          items:
            type: number
            format: double
          description: 'The part of the face that the image shows, in mm: x, y, width and height.'
        elements:
          type: array
          items:
            $ref: '#/components/schemas/PlacedElement'
        diagnostics:
          type: array
          items:
            $ref: '#/components/schemas/Diagnostic'
    Problem:
      type: object
      required:
      - type
      - title
      - status
      - code
      - detail
      - diagnostics
      properties:
        type:
          type: string
          description: 'Always `about:blank`: `code` tells problems apart.'
        title:
          type: string
          description: The name of the status.
        status:
          type: integer
          format: int32
          minimum: 0
        code:
          type: string
          description: The code of the first error.
        detail:
          type: string
          description: The message of the first error.
        diagnostics:
          type: array
          items:
            $ref: '#/components/schemas/Diagnostic'
    Progress:
      type: object
      description: Counted in items.
      required:
      - done
      - total
      properties:
        done:
          type: integer
          format: int64
          minimum: 0
        total:
          type: integer
          format: int64
          minimum: 0
    ProjectFile:
      allOf:
      - $ref: '#/components/schemas/JobFile'
      - type: object
        required:
        - hash
        properties:
          hash:
            type: string
            description: BLAKE3, in hex. In quotes, it is the file's `ETag`.
    ProjectList:
      type: object
      required:
      - projects
      properties:
        projects:
          type: array
          items:
            $ref: '#/components/schemas/ProjectSummary'
    ProjectSummary:
      type: object
      required:
      - name
      - created_at
      - updated_at
      - webhook
      properties:
        name:
          type: string
        created_at:
          $ref: '#/components/schemas/Time'
        updated_at:
          $ref: '#/components/schemas/Time'
        latest:
          type:
          - string
          - 'null'
          description: The id of its newest successful full render.
        last_job:
          type:
          - string
          - 'null'
          description: The id of its newest job.
        last_full_job:
          type:
          - string
          - 'null'
          description: The id of its newest full render, whatever became of it.
        webhook:
          type: boolean
          description: Whether it has a webhook.
        poll_seconds:
          type:
          - integer
          - 'null'
          format: int64
          description: How often its sources are read again.
          minimum: 0
        read_at:
          oneOf:
          - $ref: '#/components/schemas/Time'
            description: When its linked sheets and Drive folders were last read. Of several times, the earliest.
          - type: 'null'
        read_fault:
          oneOf:
          - $ref: '#/components/schemas/Diagnostic'
            description: Why one of them could not be read when it was last asked for.
          - type: 'null'
    ProjectView:
      allOf:
      - $ref: '#/components/schemas/ProjectSummary'
      - type: object
        required:
        - files
        - left_out
        - hash
        - snapshots
        - hook_calls
        properties:
          files:
            type: array
            items:
              $ref: '#/components/schemas/ProjectFile'
          left_out:
            type: array
            items:
              type: string
            description: The paths of art that was sent but not kept, such as `art/orc.psd`.
          hash:
            type: string
            description: Of all its files, for the `If-Match` of a write.
          snapshots:
            type: array
            items:
              $ref: '#/components/schemas/Snapshot'
          hook_calls:
            type: array
            items:
              $ref: '#/components/schemas/HookCall'
            description: The last calls of its webhook, newest first.
    RestoreAs:
      type: object
      properties:
        name:
          type:
          - string
          - 'null'
          description: In place of its old name. If the name is taken, the answer is 409.
      additionalProperties: false
    RollSlot:
      type: object
      description: The one use that a server roll is good for.
      required:
      - member
      - element
      - action
      - input
      properties:
        member:
          type: string
        element:
          type: string
        action:
          type: string
        input:
          type: string
    RollState:
      type: string
      enum:
      - open
      - spent
      - voided
    RowPage:
      type: object
      required:
      - file
      - header
      - rows
      - offset
      - total
      properties:
        deck:
          type:
          - string
          - 'null'
          description: The deck that takes its items from this sheet.
        file:
          type: string
        tab:
          type:
          - string
          - 'null'
        source:
          type:
          - string
          - 'null'
          description: The URL or Google id of a sheet that is not in the project.
        hash:
          type:
          - string
          - 'null'
          description: The file's hash, if it is a stored CSV or TSV, whose cells can be written.
        header:
          type: array
          items:
            $ref: '#/components/schemas/SheetCell'
        rows:
          type: array
          items:
            type: array
            items:
              $ref: '#/components/schemas/SheetCell'
          description: The rows below the header that are not blank. Each has a cell for each of the header's.
        offset:
          type: integer
          minimum: 0
        total:
          type: integer
          minimum: 0
    ServerRoll:
      allOf:
      - $ref: '#/components/schemas/Throw'
      - type: object
        required:
        - id
        - expires_at
        properties:
          id:
            type: string
          expires_at:
            type: string
            format: date-time
          rolls_left:
            type:
            - integer
            - 'null'
            format: int32
            description: Given if the input has `max_rolls`.
            minimum: 0
    Severity:
      type: string
      enum:
      - error
      - warning
    SheetCell:
      type: object
      required:
      - address
      - text
      properties:
        address:
          type: string
        text:
          type: string
    Snapshot:
      type: object
      required:
      - name
      - job
      - created_at
      properties:
        name:
          type: string
          description: That of one which was replaced ends in `~1`, `~2` and so on, newest first.
        job:
          type: string
        created_at:
          $ref: '#/components/schemas/Time'
    SnapshotOf:
      type: object
      required:
      - job
      properties:
        job:
          type: string
          description: A job of this project that has succeeded.
      additionalProperties: false
    StartedCampaign:
      type: object
      required:
      - id
      - member
      - token
      properties:
        id:
          type: string
        member:
          type: string
          description: The GM's id as a member.
        token:
          type: string
          description: The GM's bearer token. It cannot be read again.
    Stats:
      type: object
      required:
      - items
      - copies
      - rendered
      - reused
      properties:
        items:
          type: integer
          format: int64
          minimum: 0
        copies:
          type: integer
          format: int64
          description: Physical pieces.
          minimum: 0
        rendered:
          type: integer
          format: int64
          description: PNG faces that were painted.
          minimum: 0
        reused:
          type: integer
          format: int64
          description: PNG faces that were taken from an earlier render.
          minimum: 0
    Status:
      type: string
      enum:
      - queued
      - running
      - succeeded
      - failed
      - cancelled
    Targets:
      type: string
      description: Whose elements an input may name.
      enum:
      - own
      - any
    Throw:
      type: object
      required:
      - formula
      - total
      - dice
      properties:
        formula:
          type: string
        total:
          type: integer
          format: int64
        dice:
          type: array
          items:
            $ref: '#/components/schemas/Die'
          description: In the order thrown.
    Time:
      type: string
      format: date-time
      description: An instant, in UTC.
    Trash:
      type: object
      required:
      - projects
      properties:
        projects:
          type: array
          items:
            $ref: '#/components/schemas/TrashedProject'
          description: The last deleted first.
    TrashedProject:
      type: object
      required:
      - id
      - name
      - deleted_at
      properties:
        id:
          type: string
        name:
          type: string
          description: What it was called.
        deleted_at:
          $ref: '#/components/schemas/Time'
    Undone:
      type: object
      description: It tells nothing of the action's inputs, which may have been a whisper.
      required:
      - undoes
      - elements
      properties:
        undoes:
          type: integer
          format: int64
          description: The id of the ledger entry that was reversed.
        elements:
          type: array
          items:
            $ref: '#/components/schemas/Element'
          description: Those that changed, as they are now.
    Verdict:
      type: object
      required:
      - ok
      - diagnostics
      properties:
        ok:
          type: boolean
          description: Whether none of the diagnostics is an error.
        diagnostics:
          type: array
          items:
            $ref: '#/components/schemas/Diagnostic'
    Version:
      type: object
      required:
      - id
      - at
      - changes
      properties:
        id:
          type: string
        at:
          $ref: '#/components/schemas/Time'
        label:
          type:
          - string
          - 'null'
        changes:
          type: array
          items:
            $ref: '#/components/schemas/ChangedFile'
          description: Against the version before it, ordered by path.
    VersionLabel:
      type: object
      required:
      - label
      properties:
        label:
          type:
          - string
          - 'null'
          description: Null or blank takes the label off.
      additionalProperties: false
    VersionList:
      type: object
      required:
      - versions
      properties:
        versions:
          type: array
          items:
            $ref: '#/components/schemas/Version'
          description: Newest first.
        next:
          type:
          - string
          - 'null'
          description: The `before` of the next page, if there is one.
    Webhook:
      type: object
      required:
      - url
      - secret
      - apps_script
      properties:
        url:
          type: string
        secret:
          type: string
        apps_script:
          type: string
          description: To paste into a Google Sheet, under Extensions > Apps Script. It holds the secret.
  securitySchemes:
    key:
      type: http
      scheme: bearer
    session:
      type: apiKey
      in: cookie
      name: deckpress_session
