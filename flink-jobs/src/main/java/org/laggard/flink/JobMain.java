package org.laggard.flink;

import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.laggard.analysis.model.Settings;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * The job jar's entry point, for an existing Flink cluster. It submits one job, as a highly
 * available application cluster takes no more. It throws and never exits: the JVM is Flink's.
 */
@Command(name = "laggard-job.jar")
public final class JobMain {
  @Parameters(paramLabel = "run|fleet", description = "Which job to submit.")
  private PipelineJob job = PipelineJob.RUN;

  @Mixin private JobOptions options = new JobOptions();

  private JobMain() {}

  public static CommandLine commandLine() {
    return new CommandLine(new JobMain())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  public static void main(String[] args) throws Exception {
    CommandLine line = commandLine();
    line.parseArgs(args);
    line.<JobMain>getCommand().submit();
  }

  private void submit() throws Exception {
    Settings settings = options.settings();
    var flink = StreamExecutionEnvironment.getExecutionEnvironment();
    job.define(flink, options.prepareKafka(), settings);
    flink.execute(job.title());
  }
}
