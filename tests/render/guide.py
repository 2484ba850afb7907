"""A small project with all that the picker must handle."""

from tests.reading import MODELS

GUIDE = """
Guide
=====

.. catalog:: models.yaml

.. docker-image::

.. model-table::
   :group-by: family

.. scenario:: bench
   :requires: env=HF_TOKEN

.. variants:: model in models
   :group: family

Running :value:`model.name`
---------------------------

This prose is sent once. It runs :value:`model.name` from ``hub/{{ model.repo }}``, which has
`a card <https://example.org/{{model.repo}}>`__.

.. when:: model.gpus > 1

   .. _several:

   Use several GPUs.

.. data-table:: models
   :columns: name
   :where: family == model.family
   :class: siblings

.. tab-set::

   .. tab-item:: Script
      :sync: script

      .. exec-block:: shell
         :name: script
         :linenos:
         :requires: gpus={{ model.gpus }}, root
         :metrics: out.json
         :higher: speed

         # 😀 {{ "many" if model.gpus > 1 }}
         echo "on {{ model.name }}" {{ model.gpus }}{{ model.id }} \\
             {{ model.repo }}

   .. tab-item:: Prompt
      :sync: prompt

      .. _prompt:

      .. code-block:: console

         $ printf '%s\\n' \\
         > {{ model.repo }}
         {{ model.repo }}
         $ echo {{ model.gpus }}
         {{ model.gpus }}

.. exec-block:: shell
   :hidden:

   echo backstage

.. scenario:: count

Counting
--------

.. variants:: size in [10, 200]

.. exec-block:: pycon
   :name: count
   :skip: It takes a week.

   >>> for n in [{{ size }}]:
   ...     print(n)
   {{ size }}

.. raw:: html

   <div style="height: 2000px"></div>
"""


def write_guide(project):
    project.write("models.yaml", MODELS)
    project.write("index.rst", "Home\n====\n\n.. toctree::\n\n   guide")
    project.write("guide.rst", GUIDE)
