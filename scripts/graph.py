from foldwise.features.graph import write_graph
from foldwise.read.edges import read_messages
from foldwise.table import Table
from foldwise.workflow.script import current_job

with current_job() as job:
    messages = read_messages(Table.load(job.inputs[0]), job.settings, job.mirror)
    write_graph(job.folders.graph, messages, job.settings)
