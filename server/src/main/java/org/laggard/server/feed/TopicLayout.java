package org.laggard.server.feed;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** The partitions that exist, each with the id of its topic. */
record TopicLayout(Map<TopicPartition, String> topicIds) {
  static TopicLayout of(List<TopicDescription> topics) {
    Map<TopicPartition, String> topicIds = new HashMap<>();
    for (TopicDescription topic : topics) {
      for (int number = 0; number < topic.partitions().size(); number++) {
        topicIds.put(new TopicPartition(topic.name(), number), topic.topicId().toString());
      }
    }
    return new TopicLayout(topicIds);
  }

  Set<TopicPartition> partitions() {
    return topicIds.keySet();
  }

  String topicId(TopicPartition partition) {
    return Objects.requireNonNull(topicIds.get(partition));
  }

  boolean hasAllTopics() {
    return partitions().stream().map(TopicPartition::topic).distinct().count()
        == KafkaConnection.TOPICS.size();
  }
}
