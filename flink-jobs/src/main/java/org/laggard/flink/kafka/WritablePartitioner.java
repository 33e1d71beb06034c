package org.laggard.flink.kafka;

import java.util.Map;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/**
 * Goes by the key as Kafka does, but on to the next partition while that one cannot be written.
 * Records carry versions, so readers do not rely on a key keeping its partition.
 */
public final class WritablePartitioner implements Partitioner {
  @Override
  public int partition(
      String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
    int count = cluster.partitionCountForTopic(topic);
    int own = Utils.toPositive(Utils.murmur2(keyBytes)) % count;
    for (int step = 0; step < count; step++) {
      int partition = (own + step) % count;
      if (isWritable(cluster.partition(new TopicPartition(topic, partition)))) {
        return partition;
      }
    }
    return own;
  }

  /** A client is not told min.insync.replicas, which is usually a majority. */
  private static boolean isWritable(PartitionInfo partition) {
    return partition.leader() != null
        && 2 * partition.inSyncReplicas().length >= partition.replicas().length;
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
