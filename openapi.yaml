openapi: 3.1.0
info:
  title: Deckpress
  description: 'Turns a template and a spreadsheet into a tabletop game: card PNGs, print-ready PDFs and game data'
  license:
    name: MIT
    identifier: MIT
  version: 0.1.0
paths:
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
      description: Signed as Standard Webhooks describes. Calls that come close together share one job, and a repeated id starts nothing.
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
      description: It stops if it is running. Its outputs and any snapshot of it go too.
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
      description: '`Range`, `If-Range` and `If-None-Match` are honoured.'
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
            '*/*':
              schema:
                $ref: '#/components/schemas/Binary'
        '206':
          description: The range
          content:
            '*/*':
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
      description: Its templates and Frameworks are checked first. Its jobs, uids, snapshots and webhook stay.
      operationId: put_project
      parameters:
      - name: name
        in: path
        required: true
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
      summary: Remove a project
      description: Its jobs, snapshots and published images go too. Campaigns keep what they play with.
      operationId: delete_project
      parameters:
      - name: name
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
      responses:
        '200':
          description: The file, with its `ETag`
          content:
            '*/*':
              schema:
                $ref: '#/components/schemas/Binary'
        '206':
          description: The range
          content:
            '*/*':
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
        description: The `ETag` that the file must still have, or else 412.
        required: false
        schema:
          type:
          - string
          - 'null'
      - name: If-None-Match
        in: header
        description: '`*` if there must be no such file yet.'
        required: false
        schema:
          type:
          - string
          - 'null'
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
        description: The `ETag` that the file must still have, or else 412.
        required: false
        schema:
          type:
          - string
          - 'null'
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
            '*/*':
              schema:
                $ref: '#/components/schemas/Binary'
        '206':
          description: The range
          content:
            '*/*':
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
  /projects/{name}/snapshots/{snapshot}:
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
      summary: Make the browser forget the cookie
      operationId: close_session
      responses:
        '204':
          description: The cookie is cleared
        default:
          description: What went wrong
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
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
      required:
      - accepts
      properties:
        accepts:
          $ref: '#/components/schemas/Accepts'
      additionalProperties: false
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
    Cause:
      type: string
      description: What started a job.
      enum:
      - request
      - hook
      - poll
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
    ProjectView:
      allOf:
      - $ref: '#/components/schemas/ProjectSummary'
      - type: object
        required:
        - files
        - snapshots
        - hook_calls
        properties:
          files:
            type: array
            items:
              $ref: '#/components/schemas/ProjectFile'
          snapshots:
            type: array
            items:
              $ref: '#/components/schemas/Snapshot'
          hook_calls:
            type: array
            items:
              $ref: '#/components/schemas/HookCall'
            description: The last calls of its webhook, newest first.
    Severity:
      type: string
      enum:
      - error
      - warning
    Snapshot:
      type: object
      required:
      - name
      - job
      - created_at
      properties:
        name:
          type: string
        job:
          type: string
        created_at:
          $ref: '#/components/schemas/Time'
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
    Time:
      type: string
      format: date-time
      description: An instant, in UTC.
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
