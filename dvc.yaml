# Each stage runs the flow of its name in flows/. tests/flows/test_graph.py checks that a stage lists
# the parameters that its flow takes and the code that it imports.
vars:
  # The checkout's own environment comes first, whether or not it is active.
  - flow: env PATH="$DVC_ROOT/.venv/bin:$PATH" python -m flows

stages:
  corpus:
    cmd: ${flow} corpus
    params: [corpus, seed]
    deps:
      - ${corpus.data}
      - features/datasets/corpus.py
      - features/readers
      - features/datasets/tables.py
      - flows/corpus.py
      - tasks/corpus.py
      - textlapse/core/times.py
      - textlapse/demo.py
      - textlapse/extract/cache.py
      - textlapse/text/cells.py
      - textlapse/storage/text_files.py
      - textlapse/text/markup.py
      - textlapse/text/tables.py
      - textlapse/video
    outs: [out/corpus]
    metrics:
      - out/metrics/corpus.json: {cache: false}

  frames:
    cmd: ${flow} frames
    deps:
      - out/corpus/videos.parquet
      - features/frames.py
      - flows/frames.py
      - tasks/frames.py
      - textlapse/extract/clip/__init__.py
      - textlapse/extract/embeddings.py
      - textlapse/video
    outs:
      - out/frames: {persist: true}

  features:
    cmd: ${flow} features
    params: [features, device]
    deps:
      - out/corpus/videos.parquet
      - out/frames
      - features/extractors
      - features/frames.py
      - flows/features.py
      - tasks/features.py
      - features/evaluate/baselines/faces.py
      - textlapse/extract
      - textlapse/core/spans.py
      - textlapse/video
    outs:
      - out/features: {persist: true}

  topics:
    cmd: ${flow} topics
    params: [topics, seed]
    deps:
      - out/corpus/captions.parquet
      - out/corpus/videos.parquet
      - features/train/topics/__init__.py
      - features/train/topics/virtual_users.py
      - flows/topics.py
      - tasks/topics.py
      - textlapse/score/topics/clusters.py
      - textlapse/text/language_model.py
    outs: [out/topics]
    metrics:
      - out/metrics/topics.json: {cache: false}
    plots:
      - out/metrics/elbow.csv: {cache: false, x: k, y: distortion}

  highlights:
    cmd: ${flow} highlights
    params: [highlights, device, seed]
    deps:
      - out/corpus
      - out/features
      - features/highlights
      - flows/highlights.py
      - tasks/highlights.py
      - features/train/highlight/baselines.py
      - features/evaluate/measures/ranking.py
      - textlapse/extract/activity.py
      - textlapse/ranking
      - textlapse/core/relevance.py
      - textlapse/score/highlight/__init__.py
      - textlapse/score/highlight/dead.py
      - textlapse/score/highlight/streams.py
    outs: [out/highlights]
    metrics:
      - out/metrics/highlights.json: {cache: false}

  vdan:
    cmd: ${flow} vdan
    params: [vdan, device, seed]
    deps:
      - out/corpus
      - out/features
      - features/vdan
      - flows/vdan.py
      - flows/runtime/training.py
      - tasks/training.py
      - textlapse/extract
      - textlapse/core/spans.py
      - textlapse/learn
      - textlapse/core/relevance.py
      - textlapse/score
      - textlapse/storage/weights.py
    outs:
      - out/vdan: {persist: true}
    metrics:
      - out/metrics/vdan.json: {cache: false}
    plots:
      - out/metrics/vdan_curves.csv: {cache: false, template: scatter, x: epoch, y: validation_loss}

  agent:
    cmd: ${flow} agent
    params: [agent, device, seed]
    deps:
      - out/corpus
      - out/features
      - out/metrics/vdan.json
      - out/vdan
      - features/vdan
      - flows/agent.py
      - flows/runtime/training.py
      - tasks/training.py
      - features/train/agent/ffnet.py
      - textlapse/extract
      - textlapse/core/spans.py
      - textlapse/learn
      - textlapse/pace/agent
      - textlapse/pace/profile.py
      - textlapse/core/relevance.py
      - textlapse/score
      - textlapse/storage/weights.py
    outs:
      - out/agent: {persist: true}
    metrics:
      - out/metrics/agent.json: {cache: false}
    plots:
      - out/metrics/agent_curves.csv: {cache: false, template: scatter, x: epoch, y: validation_loss}

  evaluate:
    cmd: ${flow} evaluate
    params: [evaluate, device, seed]
    deps:
      - out/agent
      - out/corpus
      - out/features
      - out/highlights
      - out/metrics/agent.json
      - out/metrics/vdan.json
      - out/topics
      - out/vdan
      - features
      - flows/evaluate.py
      - tasks/evaluate.py
      - textlapse
    outs: [out/evaluate]
    metrics:
      - out/metrics/evaluate.json: {cache: false}
    plots:
      - out/metrics/headlines.csv: {cache: false, template: bar_horizontal, x: value, y: result}

  report:
    cmd: ${flow} report
    params: [report, device]
    deps:
      - out/corpus
      - out/evaluate
      - out/features
      - out/highlights
      - out/metrics/agent_curves.csv
      - out/metrics/corpus.json
      - out/metrics/elbow.csv
      - out/metrics/topics.json
      - out/metrics/vdan_curves.csv
      - out/topics
      - features
      - flows/report.py
      - tasks/shorten.py
      - textlapse
    outs:
      - out/report: {persist: true}
