from foldwise.features.graph import Graph
from foldwise.features.stage import make_features
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.table import load_table
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    table = load_table(job.input["table"], ReconciledFacts)
    graph = Graph.load(job.input["graph"]) if job.study.graph else None
    make_features(table, graph, job.study).save(job.output["features"])
