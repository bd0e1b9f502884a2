# The stage `code` lists, for each other stage, the files that it imports, directly or not, with a digest of
# each that ignores comments, docstrings and help texts. Each other stage runs the flow of its name in flows/.
vars:
  # The checkout's own environment comes first, whether or not it is active.
  - python: env PATH="$DVC_ROOT/.venv/bin:$PATH" python

stages:
  code:
    cmd: ${python} -m features.code
    deps: [features, flows, tasks, textlapse]
    outs: [out/code]

  corpus:
    cmd: ${python} -m flows corpus
    params: [corpus, seed]
    deps:
      - ${corpus.data}
      - out/code/corpus.json
    outs: [out/corpus]
    metrics:
      - out/metrics/corpus.json: {cache: false}

  frames:
    cmd: ${python} -m flows frames
    deps:
      - out/corpus/videos.parquet
      - out/code/frames.json
    outs:
      - out/frames: {persist: true}

  features:
    cmd: ${python} -m flows features
    params: [features, device]
    deps:
      - out/corpus/videos.parquet
      - out/frames
      - out/code/features.json
    outs:
      - out/features: {persist: true}

  topics:
    cmd: ${python} -m flows topics
    params: [topics, seed]
    deps:
      - out/corpus/captions.parquet
      - out/corpus/videos.parquet
      - out/code/topics.json
    outs: [out/topics]
    metrics:
      - out/metrics/topics.json: {cache: false}
    plots:
      - out/metrics/elbow.csv: {cache: false, x: k, y: distortion}

  highlights:
    cmd: ${python} -m flows highlights
    params: [highlights, device, seed]
    deps:
      - out/corpus
      - out/features
      - out/code/highlights.json
    outs: [out/highlights]
    metrics:
      - out/metrics/highlights.json: {cache: false}

  scorer:
    cmd: ${python} -m flows scorer
    params: [scorer, device, seed]
    deps:
      - out/corpus
      - out/features
      - out/code/scorer.json
    outs:
      - out/scorer: {persist: true}
    metrics:
      - out/metrics/scorer.json: {cache: false}

  vdan:
    cmd: ${python} -m flows vdan
    params: [vdan, device, seed]
    deps:
      - out/corpus
      - out/features
      - out/code/vdan.json
    outs:
      - out/vdan: {persist: true}
    metrics:
      - out/metrics/vdan.json: {cache: false}
    plots:
      - out/metrics/vdan_curves.csv: {cache: false, template: scatter, x: epoch, y: validation_loss}

  agent:
    cmd: ${python} -m flows agent
    params: [agent, device, seed]
    deps:
      - out/corpus
      - out/features
      - out/metrics/vdan.json
      - out/scorer
      - out/vdan
      - out/code/agent.json
    outs:
      - out/agent: {persist: true}
    metrics:
      - out/metrics/agent.json: {cache: false}
    plots:
      - out/metrics/agent_curves.csv: {cache: false, template: scatter, x: epoch, y: validation_loss}

  evaluate:
    cmd: ${python} -m flows evaluate
    params: [evaluate, device, seed]
    deps:
      - out/agent
      - out/corpus
      - out/features
      - out/highlights
      - out/metrics/agent.json
      - out/metrics/vdan.json
      - out/scorer
      - out/topics
      - out/vdan
      - out/code/evaluate.json
    outs: [out/evaluate]
    metrics:
      - out/metrics/evaluate.json: {cache: false}
    plots:
      - out/metrics/headlines.csv: {cache: false, template: bar_horizontal, x: value, y: result}

  report:
    cmd: ${python} -m flows report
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
      - out/code/report.json
    outs:
      - out/report: {persist: true}
