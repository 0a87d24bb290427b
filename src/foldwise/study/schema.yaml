# Every study key, with its default. docs/study.md is generated from this file.
type: object
required: [name]
properties:
  name:
    type: string
    description: Results go to `results/<name>/`. Letters, digits, `_`, `-` and `.`.
  caveat:
    type: string
    description: A sentence shown with every result of this study.
  data:
    type: object
    default: {}
    properties:
      path: {type: string, description: "The table: delimited text under any extension, xlsx, xls, ods, Parquet, ARFF, or a pickled dict of rows."}
      label: {type: string, description: "The column to predict. Without a header, columns are `column_1`, `column_2` and so on."}
      positive: {type: array, items: {type: string}, minItems: 1, description: "The label's value for a positive, or a list of them; all others are negative. Not needed for yes/no, Y/N, true/false or 0/1."}
      unreviewed: {type: array, items: {type: string}, description: "Values of the label, such as Pending, that mean not yet reviewed."}
      blank_label: {enum: [negative, unreviewed], description: "What an empty label means. Unreviewed rows stay out of training and are ranked in `worklist.csv`."}
      id: {type: string, description: "The column that names a row. Inferred when there is one; otherwise rows are numbered from 1."}
      exclude: {type: array, items: {type: string}, default: [], description: Columns that are never features.}
      keep: {type: array, items: {type: string}, default: [], description: "Columns that stay although they look like a leak or are emptier than `clean.max_missing`."}
      types:
        type: object
        default: {}
        additionalProperties: {enum: [number, category, date, text, id]}
        description: "Column: type, where the inferred one is wrong. Text and ids are never features."
      sheet: &sheet {type: string, description: "The sheet of a workbook. By default, the one that has the named columns."}
      header: &header {type: [integer, boolean], minimum: 1, description: "The header's line number, or `false` for none. Inferred by default."}
      separator: &separator {type: string, minLength: 1, maxLength: 1, description: 'The character between cells; `"\t"` for a tab. Inferred by default.'}
      encoding: &encoding {type: string, default: utf-8, description: "The text encoding, such as `cp1252` or `utf-16`."}
      decimal: {enum: [".", ","], description: "The decimal mark, where values such as 1,234 leave it open."}
      day_first: {type: boolean, description: "Whether 01/02/2024 is 1 February, where the dates leave it open."}
      sort_by_id: {type: boolean, default: false, description: Sort the rows by id before splitting.}
      download: &download
        type: object
        required: [url, sha256]
        properties:
          url: {type: string, description: "The address of the folder to fetch `path` from when it is absent."}
          sha256: {type: string, description: "The checksum that the download must have. For a folder: that of `sha256sum *` run in it."}
  mirror:
    type: string
    description: A folder or address that replaces every `download.url`.
  simulate:
    type: object
    properties:
      rows: {type: integer, minimum: 30, default: 146, description: "Generate a company of this many people, with its messages, in place of `data.path` and `graph.path`."}
      positive_share: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.125, description: The share of positives.}
      signal: {type: number, minimum: 0, default: 1.0, description: "How far positives differ, in standard deviations of each planted column. 0 plants nothing."}
      seed: {type: integer, minimum: 0, default: 0, description: The generator's seed.}
  clean:
    type: object
    default: {}
    properties:
      drop_rows: {type: array, items: {type: string}, default: [], description: Ids of rows to drop.}
      max_missing: {type: number, minimum: 0, maximum: 1, default: 0.75, description: "Columns emptier than this are dropped, after reconciling."}
      sum_row: {enum: [drop, keep], default: drop, description: "What to do with totals, subtotals and averages among the rows."}
      corrections:
        type: object
        default: {}
        additionalProperties: {type: object, additionalProperties: {type: [number, string, "null"]}}
        description: "`id: {column: value}`: cells to overwrite before reconciling. `null` empties a cell."
  totals:
    type: object
    additionalProperties: {type: array, items: {type: string}, minItems: 1}
    description: "`total: [parts]`. Discovered from the data when absent; `{}` for none."
  reconcile:
    type: object
    default: {}
    properties:
      order: {type: array, items: {type: string}, description: "The columns in the order of the original statement, for finding slips. By default each total follows its parts."}
      slips: {enum: [propose, apply], default: propose, description: Whether a row typed one column off is only reported or also repaired.}
      tolerance: {type: number, minimum: 0, description: "The largest difference that is not a mismatch. By default, half a unit of the columns' last decimal, at most 0.005."}
  ratios:
    type: object
    default: {}
    additionalProperties: {type: array, items: {type: string}, minItems: 2, maxItems: 2}
    description: "`new column: [numerator, denominator]`. Division by zero gives a missing value."
  graph:
    type: object
    properties:
      path: {type: string, description: "A table with one contact a row, or the folder of `lists`."}
      key: {type: string, description: "The table's column that edge ends refer to. By default, the id."}
      sender: {type: string, description: "The column of senders. By default the one named from, sender or source, or else the first."}
      recipient: {type: string, description: "The column of recipients. By default the one named to, recipient, receiver or target, or else the next."}
      message: {type: string, description: A column that groups the recipients of one message.}
      directed: {type: boolean, default: true, description: "`false` when a contact has no direction."}
      known_positives: {type: array, items: {type: string}, default: [], description: Edge ends outside the table that are known to be positive.}
      lists:
        type: object
        required: [sent, received]
        properties:
          sent: {type: string, description: "In place of an edge table: the name of the file that lists the messages a person sent, with `*` for the key."}
          received: {type: string, description: The same for messages received.}
      precomputed:
        type: object
        default: {}
        additionalProperties: {type: string}
        description: "`contact count: column`: counts that were made with all labels known. They are never features; `leak.csv` shows what using them would have added."
      sheet: *sheet
      header: *header
      separator: *separator
      encoding: *encoding
      download: *download
  impute:
    type: object
    default: {}
    properties:
      method: {enum: [auto, median, zero], default: auto, description: "`auto` is zero for totals and their parts, and the training rows' median otherwise."}
      indicator: {type: boolean, default: false, description: Add a 0/1 feature for each column that has gaps in the training rows.}
  checks:
    type: boolean
    default: true
    description: Look for leaks, copied records and related rows before fitting.
  selection:
    type: object
    minProperties: 1
    additionalProperties:
      type: [object, array, "null"]
      items: {type: string}
      minItems: 1
      properties:
        method: {enum: [all, kbest, tree], description: "`kbest` is SelectKBest by ANOVA F; `tree` eliminates by tree importance. By default, the selection's name."}
        k: {type: integer, minimum: 1, default: 10, description: How many features to keep; capped at what exists.}
        from: {type: array, items: {type: string}, minItems: 1, description: "The candidate columns. By default, all."}
    description: "`name: [columns]` for a manual list, or `name: {settings}`. By default `all`, `kbest` and `tree`."
  scaling:
    type: array
    minItems: 1
    items: {enum: ["off", "on", pca, on_pca, log]}
    description: "`off`, `on` (min-max), `pca` (unscaled), `on_pca` (PCA after min-max), `log` (signed log, then standardised). By default, all."
  pca_components:
    type: integer
    minimum: 1
    default: 5
    description: Components that PCA keeps; capped at what exists.
  classifiers:
    type: object
    minProperties: 1
    additionalProperties:
      type: [object, "null"]
      properties:
        estimator: {type: string, description: "An import path, or a built-in name to start from. Modules in the working directory are found."}
        params: {type: object, default: {}, description: "Fixed parameters; they also leave a built-in grid. `{estimator: path, params: {...}}` is a nested estimator."}
        params_for: {type: object, default: {}, additionalProperties: {type: object}, description: "Parameters for some configurations only, keyed by a selection, a scaling or `<selection>-<scaling>`."}
        grid: {type: object, additionalProperties: {type: array, minItems: 1}, description: "`parameter: [values]` to tune. It replaces a built-in grid."}
        threshold: &threshold
          type: [string, number, object]
          properties:
            precision: {type: number, exclusiveMinimum: 0, maximum: 1, description: "Flag as many rows as this least precision allows."}
          description: "Where to cut the score: `default` (the classifier's own), a number, or tuned in the training rows for `f1` or `f2`."
        sampler:
          type: object
          required: [estimator]
          properties:
            estimator: {type: string, description: "An imbalanced-learn sampler's import path. It sees training rows only, after scaling."}
            params: {type: object, default: {}, description: The sampler's parameters.}
    description: "`name: {settings}`; a built-in name needs none. It replaces the default set, and every selection and scaling is tried with each."
  search:
    enum: [chosen, full]
    default: chosen
    description: "Without `classifiers`: the chosen list of configurations, or the full product of the built-in classifiers, selections and scalings."
  tuning:
    enum: [nested, once, "off"]
    default: nested
    description: "`nested` searches each grid on three inner folds of every training set. `once` searches on the reported splits and is optimistic."
  tuned:
    type: object
    default: {}
    additionalProperties: {type: object}
    description: "`configuration: {parameter: value}`: parameters to fix, as `tuning: once` writes them to `tuned.yaml`."
  tuning_metric:
    enum: &metrics [f1, f2, precision, recall, accuracy, roc_auc, average_precision]
    default: f1
    description: What tuning maximises.
  threshold:
    <<: *threshold
    default: default
  validation:
    type: object
    default: {}
    properties:
      method: {enum: [kfold, shuffle, time], description: "By default `time` if `time` is given, `shuffle` if `test_size` or `splits` alone is, and otherwise `kfold`."}
      splits: {type: integer, minimum: 1, maximum: 100000, description: "The number of splits; for `kfold`, of folds. By default it follows the table's size."}
      repeats: {type: integer, minimum: 1, maximum: 10000, description: "Repeats of `kfold`. By default 1 if `splits` is given; otherwise it follows the table's size."}
      test_size: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, description: "The share that `shuffle` holds out. By default 0.1."}
      seed: {type: integer, minimum: 0, maximum: 4294967295, default: 42, description: "The seed of the splits, the bootstrap and the permutations."}
      group: {type: [string, boolean], description: "A column whose rows stay on one side of every split. `false` states that rows are unrelated."}
      blank_group: {enum: [above, alone], description: "What an empty cell in `group` means: the group of the row above, as in a pivot table, or a row unrelated to any other."}
      group_pattern: {type: string, description: "A regular expression on the id (or on `group`). Its first bracket, or else its whole match, is the group."}
      time: {type: string, description: "A date or number column. Each split trains on the past and holds out what follows."}
      drop_zero_rows: {type: boolean, default: false, description: "Drop rows whose candidate features are all zero, per selection. For reproductions only: it makes configurations incomparable."}
  ranking:
    type: object
    default: {}
    properties:
      metric: {enum: *metrics, default: f1, description: What ranks the configurations that pass the gate.}
      gate:
        type: object
        default: {}
        properties:
          precision: {type: number, minimum: 0, maximum: 1, default: 0.3, description: Configurations with precision and recall over the gate rank first. 0 turns it off.}
          recall: {type: number, minimum: 0, maximum: 1, default: 0.3, description: The same for recall.}
      ties: {enum: [name, time], default: name, description: What breaks a tie.}
  chance:
    type: object
    default: {}
    properties:
      permutations: {type: integer, minimum: 1, maximum: 100000, default: 99, description: How often the `chance` target reruns the search on permuted labels.}
  fast:
    type: boolean
    default: true
    description: "`false` runs everything through scikit-learn's public API. The predictions are the same."
  time_limit:
    type: number
    exclusiveMinimum: 0
    description: "Seconds after which a configuration's job is stopped and listed as failed. By default 600, or five times its estimated time if that is more."
  job_seconds:
    type: number
    exclusiveMinimum: 0
    default: 120
    description: A configuration that is expected to take longer is divided, by splits, into several jobs.
  score:
    type: string
    description: A file of new rows to score with the final model, into `scored.csv`.
