package org.laggard.cli.stack;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.laggard.agent.DataDirectory;
import org.laggard.agent.Parts;
import org.laggard.analysis.model.Settings;
import org.laggard.flink.JobOptions;
import org.laggard.flink.PipelineJob;
import org.laggard.flink.local.LocalPipeline;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "pipeline",
    description =
        "Runs the two Flink jobs in this process, and creates the topics that are missing.")
public final class PipelineCommand implements Callable<Integer> {
  @Mixin private JobOptions options = new JobOptions();

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where checkpoints are kept (default: ${DEFAULT-VALUE}).")
  private Path data = DataDirectory.defaultFor("pipeline");

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "Parallelism of the Flink job laggard-run (default: ${DEFAULT-VALUE}).")
  private int parallelism = 1;

  @Override
  public Integer call() throws IOException {
    if (parallelism < 1 || parallelism > PipelineJob.MAX_PARALLELISM) {
      throw UserError.usage(
          "--parallelism takes 1 to %d, and not %d."
              .formatted(PipelineJob.MAX_PARALLELISM, parallelism));
    }
    Settings settings = options.settings();
    try (var parts = Parts.closedAtExit()) {
      Path directory = DataDirectory.claim(data, parts);
      KafkaSettings kafka = options.prepareKafka();
      LocalPipeline pipeline = parts.add(LocalPipeline.start(directory, parallelism));
      pipeline.run(kafka, settings, PipelineJob.CHECKPOINT_INTERVAL);
      System.err.printf("The jobs read from %s, with checkpoints in %s.%n", kafka, directory);
      throw UserError.failed(pipeline.failure().join());
    }
  }
}
