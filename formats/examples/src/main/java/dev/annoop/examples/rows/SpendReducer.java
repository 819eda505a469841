package dev.annoop.examples.rows;

import dev.annoop.CombineSmallFiles;
import dev.annoop.MapReduceJob;
import dev.annoop.runtime.JoinReducer;
import java.io.IOException;
import java.util.List;

@CombineSmallFiles
@MapReduceJob(
    description = "Adds up each user's orders: a join of CSV with JSON.",
    mappers = {UsersMapper.class, OrdersMapper.class})
class SpendReducer extends JoinReducer<Long, User, Order, String, Long> {
  @Override
  protected void join(Long id, List<User> users, Iterable<Order> orders, Context context)
      throws IOException, InterruptedException {
    long cents = 0;
    for (Order order : orders) {
      cents += order.cents();
    }
    for (User user : users) {
      context.write(user.name(), cents);
    }
  }
}
