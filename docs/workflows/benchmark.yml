# Runs the shipped tasks on two small models and any agents, and shows the board on the run's summary page.
name: Benchmark
on: workflow_dispatch

permissions: {}

jobs:
  benchmark:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      MODELS: qwen2.5-coder:0.5b qwen2.5-coder:1.5b
      # Presets, such as claude:sonnet, and the npm packages that hold them, each with its version.
      AGENTS: ""
      AGENT_PACKAGES: ""
      FLAGS: --attempts 1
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
      # Nothing is checked out, so there is no lock file.
      - run: for package in $AGENT_PACKAGES; do npm install --global "$package"; done # zizmor: ignore[adhoc-packages]
      - name: Run the models
        run: |
          mkdir benchmark
          read -ra flags <<< "$FLAGS"
          for model in $MODELS; do
            reviewer bench run --model "$model" "${flags[@]}" --output benchmark/results.jsonl
          done
      - name: Run the agents
        env:
          # An agent can read these. Use keys with a spending limit, and remove those that you do not need.
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
        run: |
          read -ra flags <<< "$FLAGS"
          for agent in $AGENTS; do
            reviewer bench run --agent "$agent" --yes "${flags[@]}" --output benchmark/agents.jsonl
          done
      - name: Show the board
        if: ${{ !cancelled() }}
        run: |
          # What an agent printed may hold a key, and nothing masks it in an artifact.
          rm -rf benchmark/agents-artifacts
          reviewer bench board benchmark/*.jsonl --format markdown >> "$GITHUB_STEP_SUMMARY"
          reviewer bench board benchmark/*.jsonl --format html --output benchmark/board.html
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: benchmark
          path: benchmark
