conet_module(catalogue EXCEPT catalogue/compile catalogue/formats ABOVE circuit sat net)
conet_module(compile FROM catalogue/compile catalogue/formats ABOVE catalogue table
  USES pugixml::pugixml)
