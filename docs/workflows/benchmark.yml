# Runs the shipped tasks on two small models, and shows the board on the run's summary page.
name: Benchmark
on: workflow_dispatch

permissions: {}

jobs:
  benchmark:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      MODELS: qwen2.5-coder:0.5b qwen2.5-coder:1.5b
    services:
      ollama:
        image: ollama/ollama:0.24.0
        ports: ["11434:11434"]
        options: --name ollama --health-cmd "ollama list" --health-interval 5s
    steps:
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.13"
      - run: pip install "premerge-reviewer[bench] @ git+https://github.com/OWNER/reviewer@REF"
      - run: for model in $MODELS; do docker exec ollama ollama pull "$model"; done
      - name: Run the tasks
        run: |
          mkdir benchmark
          for model in $MODELS; do
            reviewer bench run --model "$model" --output benchmark/results.jsonl
          done
      - name: Show the board
        if: ${{ !cancelled() }}
        run: |
          reviewer bench board benchmark/results.jsonl --format markdown >> "$GITHUB_STEP_SUMMARY"
          reviewer bench board benchmark/results.jsonl --format html --output benchmark/board.html
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: benchmark
          path: benchmark
