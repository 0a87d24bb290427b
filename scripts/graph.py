from foldwise.features.graph import read_graph
from foldwise.table import load_table
from foldwise.table_facts import TableFacts
from foldwise.workflow.job import Job
from foldwise.workflow.sources import Source


def main(job: Job) -> None:
    assert job.study.graph is not None
    with job.record("file", Source).unchanged() as path:
        graph = read_graph(path, load_table(job.input["table"], TableFacts), job.study.graph, job.mirror)
    graph.save(job.output["graph"])
