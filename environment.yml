# conda env create -f environment.yml && conda activate pm25-fusion && panel serve app.py
# pyproject.toml is the one list of dependencies; conda supplies Python.
name: pm25-fusion
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - --editable .
