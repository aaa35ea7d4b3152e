# From the checkout: micromamba create -f environment.yml (or conda env create -f environment.yml)
name: mdalib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget
  - beautifulsoup4
  - filelock
  - ipykernel
  - ipywidgets
  - joblib
  - jupyterlab
  - matplotlib-base
  - nbconvert
  - numpy>=2
  - pandas>=3
  - papermill
  - platformdirs
  - pyarrow
  - pylatexenc
  - pyyaml
  - requests
  - scikit-learn
  - scipy
  - seaborn-base
  - threadpoolctl
  - tqdm
  - pip
  - pip:
      - -e .
